import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import Phase, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROOFCHECK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _without_client_plugins():
    """Many tests start a pytest of their own, which would take a second to import these."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_ADDOPTS", "-p no:pytest-lsp -p no:asyncio")
        yield


@pytest.fixture(autouse=True, scope="session")
def _alarm_log(tmp_path_factory):
    """Workers and subprocesses inherit the variable, so their alarms arrive here too."""
    path = tmp_path_factory.mktemp("alarms") / "log"
    path.touch()
    with pytest.MonkeyPatch.context() as patch, path.open(encoding="utf-8") as log:
        patch.setenv("PROOFCHECK_ALARM_LOG", str(path))
        yield log


@pytest.fixture(autouse=True)
def alarms(_alarm_log):
    """Any alarm fails the test, unless the test has taken it: `alarms()` returns the text of the new ones."""
    yield _alarm_log.read
    if unexpected := _alarm_log.read():
        pytest.fail(f"proofcheck raised an alarm:\n{unexpected}", pytrace=False)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The folder of outside material beside the repository."""
    folder = ROOT.parent / "shared"
    return folder if folder.is_dir() else pytest.skip("there is no ../shared")


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into an empty working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return name

    return write


@pytest.fixture(scope="session")
def cli():
    """Runs the command line in this process. A traceback fails the test."""
    from proofcheck.cli import main

    return lambda *arguments: CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


@pytest.fixture(scope="session")
def steps_of(cli):
    """The JSON entries that `proofcheck check` prints."""

    def steps_of(*arguments):
        done = cli("check", "--format", "json", "--jobs", "1", *arguments)
        assert done.exit_code != 2, done.stderr
        return json.loads(done.stdout)["steps"]

    return steps_of


@pytest.fixture(scope="session")
def run_suite():
    """Runs a module that `proofcheck tests` wrote, in this process on a few examples, and returns each outcome."""

    def run_suite(path, phases=(Phase.explicit, Phase.generate)):
        settings.register_profile("few", max_examples=4, phases=phases, derandomize=True, database=None)
        previous, module = settings.get_current_profile_name(), {}
        settings.load_profile("few")
        try:
            exec(compile(Path(path).read_text("ascii"), str(path), "exec"), module)
        finally:
            settings.load_profile(previous)
        return [outcome_of(test) for name, test in module.items() if name.startswith("test_")]

    return run_suite


def outcome_of(test):
    if any(mark.name == "skip" for mark in getattr(test, "pytestmark", ())):
        return "skip"
    try:
        test()
    except (AssertionError, pytest.fail.Exception):
        return "fail"
    return "pass"


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def pdflatex(program):
    """Compiles a file, and returns the log and the text of the PDF."""

    def pdflatex(path):
        path = Path(path).resolve()
        command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
        for _ in range(2):
            done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
            assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout, subprocess.check_output([program("pdftotext"), path.with_suffix(".pdf"), "-"], text=True)

    return pdflatex
