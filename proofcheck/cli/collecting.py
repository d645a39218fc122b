"""The steps of documents and derivations, as pytest items."""

from __future__ import annotations

import ast
import os
import warnings
import zlib
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hypothesis
import pytest

from proofcheck.check import DocumentResult, check_document
from proofcheck.claims.nodes import latex
from proofcheck.claims.steps import Document, Step
from proofcheck.cli.options import Reading
from proofcheck.cli.strictness import strict_failures
from proofcheck.errors import ProofcheckError
from proofcheck.project import find_project
from proofcheck.read import SUFFIXES, documents_in
from proofcheck.report.console import harmless, harmless_lines
from proofcheck.report.plain import plain
from proofcheck.report.text import describe

if TYPE_CHECKING:
    from _pytest._code.code import TerminalRepr

_LONGEST_CLAIM = 70
# Hypothesis' default of 100 examples then gives the 200 instances of `proofcheck check`.
_INSTANCES_PER_EXAMPLE = 2


class StepCollection:
    """The plugin that --proofcheck registers."""

    def __init__(self, config: pytest.Config) -> None:
        try:
            project = find_project()
        except ProofcheckError as error:
            raise pytest.UsageError(str(error)) from None
        macros = (*project.macros, *config.getoption("proofcheck_macros"))
        context = config.getoption("proofcheck_context") or project.context
        self.reading = Reading(context, macros, project.include_root, project)
        self.strict = config.getoption("proofcheck_strict") or project.strict
        self.files: list[ProofFile] = []  # those that were read
        self._documents: dict[Path, set[Path]] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, list[Any], list[Any]]:
        others = yield
        named = parent.session.isinitpath(file_path)
        if file_path.suffix == ".py":
            is_test = any(file_path.match(pattern) for pattern in parent.config.getini("python_files"))
            if is_test or file_path.name == "conftest.py" or not _is_derivation(file_path, named=named):
                return others
            others = []  # pytest would run it a second time, as a module
        elif file_path.suffix.lower() not in SUFFIXES or not (named or self._is_listed(file_path, parent.session)):
            return others
        return [*others, ProofFile.from_parent(parent, path=file_path, plugin=self)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        files = {file.document.file: file for file in self.files}
        for failure in strict_failures([file.document for file in files.values()]) if self.strict else ():
            parent, name = (
                (files[failure.place.file], "all_was_read") if failure.place else (self.files[0], "has_steps")
            )
            items.append(FailureItem.from_parent(parent, name=name, message=harmless(str(failure))))

    def _is_listed(self, path: Path, session: pytest.Session) -> bool:
        """Whether `proofcheck check` finds the file in the folder that pytest was given."""
        folder = next((folder for folder in reversed(path.parents) if session.isinitpath(folder)), None)
        if folder is None:
            return False
        if folder not in self._documents:
            try:
                self._documents[folder] = set(map(Path, documents_in(str(folder))))
            except ProofcheckError as error:
                raise pytest.Collector.CollectError(harmless_lines(str(error))) from None
        return path in self._documents[folder]


def _is_derivation(path: Path, *, named: bool) -> bool:
    """Collecting a file runs it, so in a folder only one that creates a Proof at its top level counts."""
    try:
        source = path.read_bytes()
        statements = ast.parse(source).body
    except (OSError, SyntaxError, ValueError):
        # Loading will say what is wrong with it.
        return named or (path.is_file() and b"Proof(" in path.read_bytes())
    definitions = [s for s in statements if isinstance(s, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)]
    if any(definition.name.lower().startswith("test") for definition in definitions):
        return False
    top_level = (node for statement in statements if statement not in definitions for node in ast.walk(statement))
    calls = {ast.unparse(node.func).rpartition(".")[2] for node in top_level if isinstance(node, ast.Call)}
    return named or ("Proof" in calls and b"proofcheck" in source)


class ProofFile(pytest.File):
    document: Document

    def __init__(self, *, plugin: StepCollection, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin

    def collect(self) -> Iterator[StepItem]:
        try:
            self.document = self.plugin.reading.load(os.path.relpath(self.path))
        except ProofcheckError as error:
            raise self.CollectError(harmless_lines(str(error))) from None
        self.plugin.files.append(self)
        with warnings.catch_warnings(action="always"):  # a note is shown, and never raised under -W error
            for note in self.document.notes:
                warnings.warn_explicit(harmless(note), pytest.PytestWarning, str(self.path), 0)
        for position, step in enumerate(self.document.steps):
            yield StepItem.from_parent(self, name=_name(position, step), file=self, position=position)

    @cached_property
    def seed(self) -> int:
        given = str(self.config.getoption("hypothesis_seed", None) or 0)
        return int(given) if given.isdecimal() else zlib.crc32(given.encode())

    @cached_property
    def result(self) -> DocumentResult:
        """A step may rest on any before it, so the first test that runs checks the whole file."""
        instances = _INSTANCES_PER_EXAMPLE * hypothesis.settings().max_examples
        return check_document(self.document, seed=self.seed, instances=instances)


class _Item(pytest.Item):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.funcargs: dict[str, object] = {}  # some plugins, such as pytest-lsp, fail any item that has none
        self.add_marker("proofcheck")


class StepItem(_Item):
    def __init__(self, *, file: ProofFile, position: int, **options: Any) -> None:
        super().__init__(**options)
        self.file, self.position = file, position

    def runtest(self) -> None:
        outcome = self.file.result.steps[self.position]
        instances = outcome.evidence.instances if outcome.evidence else 0
        self.user_properties += [("verdict", outcome.verdict), ("instances", instances), ("seed", self.file.seed)]
        if not outcome.passes(strict=self.file.plugin.strict):
            raise _WrongStep(describe(self.file.result, self.position))
        if outcome.verdict == "unknown":
            # Nothing was shown, so it must not count as passed.
            raise pytest.skip.Exception(harmless(f"unknown: {outcome.reason}"), _use_item_location=True)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str | TerminalRepr:
        return str(excinfo.value) if excinfo.errisinstance(_WrongStep) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        place = self.file.document.steps[self.position].place
        return Path(os.path.abspath(place.file)), place.line - 1, self.name


class FailureItem(_Item):
    """What fails a strict run beside its steps."""

    def __init__(self, *, message: str, **options: Any) -> None:
        super().__init__(**options)
        self.message = message

    def runtest(self) -> None:
        pytest.fail(self.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _WrongStep(Exception):
    pass


def _name(position: int, step: Step) -> str:
    """Such as step3_line14[‖x‖ ≤ 1]. The part before the bracket is enough to select it."""
    claim = step.name or (plain(latex(step.relation)) if step.relation is not None else "unread")
    claim = harmless(claim).replace("::", ":")
    if len(claim) > _LONGEST_CLAIM:
        claim = claim[: _LONGEST_CLAIM - 1] + "…"
    return f"step{position + 1}_line{step.place.line}[{claim}]"
