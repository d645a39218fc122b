import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from proofcheck.check import check_document
from proofcheck.check.run import check_documents
from proofcheck.check.verdicts import Settings
from proofcheck.check.workers import Workers
from proofcheck.claims.steps import Document, Step
from proofcheck.read import read_text
from proofcheck.report.data import as_json

TEXT = r"""
% pc: matrix A
% pc: vector x, y
% pc: assume \|A\| \le 2
\[ \|A x - A y\| \le \|A\| \|x - y\| \le 2 \|x - y\| \le 2 \|x\| \]
"""


class Fatal(Step):
    """Kills the worker that looks at it."""

    def __getattribute__(self, name):
        if name == "conditions" and multiprocessing.parent_process():
            os._exit(9)
        return super().__getattribute__(name)


def spawned():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("executor", [lambda: ThreadPoolExecutor(2), spawned], ids=["threads", "processes"])
def test_any_executor_gives_the_same_report(executor):
    documents = [read_text(TEXT), read_text(TEXT)]
    with executor() as running:
        shared_out = check_documents(documents, Settings(), executor=running)
    assert shared_out[0].verdicts == ["proved", "proved", "refuted"]
    assert as_json(shared_out) == as_json(check_documents(documents, Settings()))


def test_the_steps_of_one_document_are_shared_out_and_give_the_same_report(monkeypatch):
    monkeypatch.setattr("proofcheck.prove.search.MAX_WORK", 300)
    monkeypatch.setattr("proofcheck.check.run._MIN_STEPS_IN_A_PART", 2)
    missed = r"\[ \cosh(t) \le \exp(t^2/2) \] \[ \cosh(2 s) \le \exp(2 s^2) \]"
    documents, settings = [read_text(f"% pc: scalar s, t\n{TEXT}{missed}")], Settings(instances=20, diagnose=False)
    tasks, add, heard = [], Workers.add, []
    monkeypatch.setattr(Workers, "add", lambda self, task: (tasks.append(task.work.func.__name__), add(self, task)))
    shared_out = check_documents(documents, settings, jobs=2, found=lambda *news: heard.append(news))
    assert tasks == ["short_turn", "short_turn", "decide", "long_turn", "long_turn", "decide"]
    assert {(position, result.step) for _, position, result in heard} == {(2, documents[0].steps[2])}
    assert shared_out[0].verdicts == ["proved", "proved", "refuted", "tested", "tested"]
    assert as_json(shared_out) == as_json(check_documents(documents, settings))


def test_a_hard_step_waits_until_the_others_have_had_their_turn(monkeypatch):
    monkeypatch.setattr("proofcheck.prove.SHORT_SEARCH", 1)
    heard = []
    check_documents(
        [read_text(TEXT)], Settings(diagnose=False), found=lambda _, at, result: heard.append((at, result.verdict))
    )
    assert heard == [(0, "tested"), (1, "tested"), (2, "refuted"), (0, "proved"), (1, "proved")]


def test_a_callback_can_end_a_search():
    def stop(share):
        calls.append(share)
        if len(calls) == 3:  # after the step is begun and screened
            raise InterruptedError

    calls = []
    with pytest.raises(InterruptedError):
        check_documents([read_text(TEXT)], Settings(), progress=stop)


def with_a_fatal_second_step():
    first, second, third = read_text(TEXT).steps
    return Document("fatal.tex", (first, Fatal(**vars(second)), third))


def test_a_worker_that_dies_costs_one_step():
    struck, bystander = check_documents([with_a_fatal_second_step(), read_text(TEXT)], Settings(diagnose=False), jobs=2)
    assert struck.verdicts == ["proved", "unknown", "refuted"]
    assert "died" in struck.steps[1].reason
    assert bystander.verdicts == ["proved", "proved", "refuted"]


def test_the_same_goes_for_the_callers_own_pool():
    with ProcessPoolExecutor(1) as pool:
        result = check_document(with_a_fatal_second_step(), executor=pool)
    assert result.verdicts == ["proved", "unknown", "refuted"]


STUCK = """
    import multiprocessing, signal, time
    from proofcheck import prove
    from proofcheck.cli import main

    def stuck(*arguments, **options):
        print("working", flush=True)
        time.sleep(600)

    prove.Search.run = stuck
    if __name__ == "__main__":
        signal.signal(signal.SIGINT, signal.default_int_handler)
        main(["check", "--jobs", "2", "--no-cache", "a.tex"])
"""


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)],
    ids=["ctrl-c", "interrupt", "kill"],
)
def test_ending_the_run_ends_its_workers(write, send, number, status):
    write("a.tex", TEXT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, write("stuck.py", STUCK)], **pipes, start_new_session=True) as process:
        assert process.stdout.readline() == "working\n"
        send(process.pid, number)
        _, errors = process.communicate(timeout=60)  # the pipes close only when every worker has gone
    assert process.returncode == status
    assert "Traceback" not in errors
