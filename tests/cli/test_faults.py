"""Faults of the system, and Ctrl-C, end a run with one message."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "it is closed"), (">/dev/full 2>&-", "")]
)
def test_a_full_or_closed_output(redirection, cause):
    if not os.path.exists("/dev/full"):
        pytest.skip("there is no /dev/full")
    command = ["sh", "-c", f'"$0" -m proofcheck check --help {redirection}', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert cause in done.stderr
    assert done.stderr.count("\n") <= 1


def test_a_reader_that_has_gone_is_not_worth_a_message():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "proofcheck", "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, b"")


@pytest.mark.parametrize("error", [MemoryError(), ImportError("a.so: failed to map segment from shared object")])
def test_too_little_memory(cli, monkeypatch, error):
    def fail(path):
        raise error

    monkeypatch.setattr("proofcheck.gnn.files.instance_files.read_instance", fail)
    done = cli("gnn", "--instance", "net.json")
    assert done.exit_code == 2
    assert "too little memory" in done.stderr


INTERRUPTING = """
    import multiprocessing, os, signal, sys, weakref

    def interrupt(*_):
        os.killpg(0, signal.SIGINT)
        for _ in range(1000):
            pass

    def on_import(module, action):
        sys.addaudithook(lambda event, arguments: event == "import" and arguments[0] == module and action())

    def swallowed():
        try:
            interrupt()
        except BaseException:
            pass

    def in_command(action):
        import proofcheck.project
        proofcheck.project.find_project = action

    signal.signal(signal.SIGINT, signal.default_int_handler)
    {moment}
    from proofcheck.__main__ import run
    sys.argv[1:] = ["check", "--jobs", "2", "--no-cache", "a.tex"]
    run()
"""


@pytest.mark.parametrize(
    "moment",
    [
        "on_import('click', interrupt)",
        "on_import('proofcheck.cli.options', swallowed)",
        "in_command(lambda: swallowed() or 1 / 0)",
        "in_command(lambda: weakref.finalize(set(), interrupt))",
        "multiprocessing.set_start_method('fork'); os.register_at_fork(after_in_child=interrupt)",
    ],
    ids=["first import", "caught in an import", "turned into another error", "finaliser", "fork"],
)
def test_ctrl_c_at_any_moment(write, moment):
    write("a.tex", r"\[ 1 \le 2 \]")
    command = [sys.executable, write("run.py", INTERRUPTING.format(moment=moment))]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=120)
    assert (done.returncode, set(done.stderr.splitlines())) == (130, {"interrupted"})
