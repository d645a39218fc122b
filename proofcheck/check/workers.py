"""Run tasks through concurrent.futures, so that a worker that dies costs one step and Ctrl-C leaves none behind."""

from __future__ import annotations

import math
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from proofcheck import interrupts
from proofcheck.errors import ProofcheckError

T = TypeVar("T")
_MIN_STEPS_FOR_WORKERS = 20
_MAX_WORKERS_BY_DEFAULT = 8
_PARTS_A_WORKER = 3
_TICK_SECONDS = 0.2
# In a worker: the queue to its parent or, under observation, shared memory that holds the step in hand.
_shared: Any = None


def _ignore(*arguments: object) -> None:
    pass


@dataclass(frozen=True)
class Watch:
    """How a task tells of its work, by numbers of its own choosing. `fatal` holds those that have killed a worker."""

    begin: Callable[[int], None] = _ignore
    found: Callable[[int, Any], None] = _ignore
    pulse: Callable[[], None] = _ignore  # to be called every so often
    fatal: frozenset[int] = frozenset()

    def allows(self, number: int) -> bool:
        self.begin(number)
        return number not in self.fatal


@dataclass(frozen=True)
class Task:
    """Its callbacks run in this process. On a caller's executor only `then` is called."""

    work: Callable[[Watch], Any]  # picklable
    then: Callable[[Any], None]  # gets the outcome, and may add tasks
    begin: Callable[[int], None] = _ignore
    found: Callable[[int, Any], None] = _ignore
    is_urgent: Callable[[Any], bool] = bool  # picklable: whether a worker sends a result ahead of the outcome


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def jobs_for(steps: int) -> int:
    """As many workers as this many new steps are worth."""
    return min(available_cores(), _MAX_WORKERS_BY_DEFAULT) if steps >= _MIN_STEPS_FOR_WORKERS else 1


def in_parts(items: Sequence[T], jobs: int, least: int) -> list[Sequence[T]]:
    """Runs of about one length and at least `least`, and enough of them that the workers end at about the same time."""
    count = min(max(len(items) // least, 1), _PARTS_A_WORKER * jobs, len(items))
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]


class Workers:
    def __init__(self, executor: Executor | None, tick: Callable[[], None]) -> None:
        self._executor, self.tick = executor, tick
        self._waiting: deque[Task] = deque()

    def add(self, task: Task) -> None:
        self._waiting.append(task)

    def run(self, jobs: int) -> None:
        """Tasks run on the executor, or else on `jobs` processes. With one job they run in this process."""
        in_parallel = self._executor is not None or jobs > 1
        while self._waiting and not in_parallel:
            task = self._waiting.popleft()
            task.then(task.work(Watch(task.begin, task.found, self.tick)))
        while self._waiting:
            if self._executor:
                lost = self._run_until_broken(self._executor, None, limit=math.inf)
            else:
                news: Any = multiprocessing.SimpleQueue()
                with closing(news), _pool(jobs, news) as pool:
                    # A death fails all that was submitted, so our own pool is given little more than it is working on.
                    lost = self._run_until_broken(pool, news, limit=2 * jobs)
            self._executor = None  # if it broke, it stays broken
            for task in lost:
                task.then(_run_observed(task))

    def _run_until_broken(self, executor: Executor, news: Any, *, limit: float) -> list[Task]:
        """Returns the tasks that a dead worker took down with it."""
        running: dict[Future[Any], Task] = {}
        submitted: list[Task] = []
        lost: list[Task] = []
        try:
            while running or (self._waiting and not lost):
                while self._waiting and not lost and len(running) < limit:
                    task = self._waiting.popleft()
                    send = partial(_send, len(submitted), task.is_urgent)
                    watch = Watch(send, send) if news else Watch()
                    submitted.append(task)
                    try:
                        running[executor.submit(task.work, watch)] = task
                    except BrokenExecutor:
                        lost.append(task)
                done = wait(running, _TICK_SECONDS, FIRST_COMPLETED).done
                while news and not news.empty():
                    sender, *message = news.get()
                    (submitted[sender].found if message[1:] else submitted[sender].begin)(*message)
                for future in done:
                    task = running.pop(future)
                    if isinstance(future.exception(), BrokenExecutor):
                        lost.append(task)
                    elif isinstance(future.exception(), RecursionError):  # too deeply nested to pickle
                        task.then(task.work(Watch()))
                    else:
                        task.then(future.result())
                self.tick()
        finally:
            for future in running:
                future.cancel()
        return lost


def _run_observed(task: Task) -> Any:
    """Run the task alone, and again without each step at which its worker dies."""
    fatal: frozenset[int] = frozenset()
    while True:
        position = multiprocessing.RawValue("q", -1)
        try:
            with _pool(1, position) as pool:
                return pool.submit(task.work, Watch(_note_position, fatal=fatal)).result()
        except BrokenExecutor:
            if position.value in fatal | {-1}:
                raise ProofcheckError("worker processes die outside any step: try again with --jobs 1") from None
            fatal |= {position.value}


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Workers start here. Ctrl-C would reach one before it can ignore that, or leave one that we do not know of.
        with interrupts.postponed():
            return super().submit(fn, *args, **kwargs)


@contextmanager
def _pool(jobs: int, shared: Any) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with _Pool(jobs, initializer=_start_worker, initargs=(shared,)) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()  # or leaving the pool would wait for their steps
            raise


def _start_worker(shared: Any) -> None:
    global _shared
    _shared = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the run
    try:
        threading.Thread(target=_end_with_parent, daemon=True).start()
    except (RuntimeError, MemoryError):  # the parent reports the death, where the pool would log a traceback
        os._exit(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _note_position(position: int) -> None:
    _shared.value = position


def _send(sender: int, is_urgent: Callable[[Any], bool], number: int, *result: object) -> None:
    if all(map(is_urgent, result)):
        with suppress(RecursionError):  # too deeply nested to pickle
            _shared.put((sender, number, *result))
