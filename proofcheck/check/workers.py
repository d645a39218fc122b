"""Run tasks through concurrent.futures, so that a worker that dies costs one step and Ctrl-C leaves none behind."""

from __future__ import annotations

import math
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from proofcheck import interrupts
from proofcheck.check.verdicts import Watch
from proofcheck.errors import ProofcheckError

_TICK_SECONDS = 0.2
_shared: Any = None  # in a worker: shared memory that counts steps or, under observation, holds the step in hand


@dataclass(frozen=True)
class Task:
    work: Callable[[Watch], Any]  # picklable
    then: Callable[[Any], None]  # gets the outcome in this process, and may add tasks
    begin: Callable[[int], None] | None = None  # hears of each step, if the work runs in this process
    found: Callable[[int, Any], None] = Watch.found  # and of each result


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, executor: Executor | None, tick: Callable[[], None]) -> None:
        self._executor, self._tick = executor, tick
        self._waiting: deque[Task] = deque()
        self._counter: Any = None

    @property
    def steps_begun(self) -> int:
        """By our own processes. It is only for showing progress, so a count that is lost in a race does no harm."""
        return 0 if self._counter is None else int(self._counter.value)

    def add(self, task: Task) -> None:
        self._waiting.append(task)

    def run(self, jobs: int) -> None:
        """Tasks run on the executor, or else on `jobs` processes. With one job they run in this process."""
        in_parallel = self._executor is not None or jobs > 1
        while self._waiting and not in_parallel:
            task = self._waiting.popleft()
            task.then(task.work(Watch(task.begin, found=task.found)))
        while self._waiting:
            if self._executor:
                lost = self._run_until_broken(self._executor, Watch(), limit=math.inf)
            else:
                self._counter = multiprocessing.RawValue("q", self.steps_begun)
                with _pool(jobs, self._counter) as pool:
                    # A death fails all that was submitted, so our own pool is given little more than it is working on.
                    lost = self._run_until_broken(pool, Watch(_count_step), limit=2 * jobs)
            self._executor = None  # if it broke, it stays broken
            for task in lost:
                task.then(_run_observed(task))

    def _run_until_broken(self, executor: Executor, watch: Watch, *, limit: float) -> list[Task]:
        """Returns the tasks that a dead worker took down with it."""
        running: dict[Future[Any], Task] = {}
        lost: list[Task] = []
        try:
            while running or (self._waiting and not lost):
                while self._waiting and not lost and len(running) < limit:
                    task = self._waiting.popleft()
                    try:
                        running[executor.submit(task.work, watch)] = task
                    except BrokenExecutor:
                        lost.append(task)
                for future in wait(running, _TICK_SECONDS, FIRST_COMPLETED).done:
                    task = running.pop(future)
                    if isinstance(future.exception(), BrokenExecutor):
                        lost.append(task)
                    elif isinstance(future.exception(), RecursionError):  # too deeply nested to pickle
                        task.then(task.work(Watch()))
                    else:
                        task.then(future.result())
                self._tick()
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
                return pool.submit(task.work, Watch(_note_position, fatal)).result()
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


def _count_step(position: int) -> None:
    _shared.value += 1
