"""proofcheck check."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from proofcheck.cli.faults import BAD_INPUT, complain
from proofcheck.cli.options import Checking, Reading, checking_options, reading_options
from proofcheck.cli.strictness import strict_failures
from proofcheck.errors import ProofcheckError

if TYPE_CHECKING:
    from proofcheck.check import DocumentResult


@dataclass(frozen=True)
class _Output:
    format: str
    strict: bool
    verbose: bool
    quiet: bool

    def show(
        self, results: Sequence[DocumentResult], errors: Sequence[ProofcheckError], failures: Sequence[ProofcheckError]
    ) -> None:
        """`errors` kept a file from being checked, and `failures` fail the run beside its steps."""
        from proofcheck.report import data, github, text
        from proofcheck.report.console import print_lines

        if self.format == "json":
            click.echo(data.as_json(results, errors))
        elif self.format == "github":
            click.echo("\n".join(github.annotations(results, [*errors, *failures], strict=self.strict)))
        elif results:
            print_lines(text.report(results, verbose=self.verbose, quiet=self.quiet))
        for error in (*errors, *failures):
            complain(error)
        for outcome in (outcome for result in results for outcome in result.steps if outcome.internal_error):
            complain(ProofcheckError(outcome.reason, outcome.step.place))


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", help="The output.")
@click.option("--strict/--no-strict", default=None, help="Fail unless all was read, and every step is proved.")
@click.option("--verbose", "-v", is_flag=True, help="Show how each side was read, and each proof.")
@click.option("--quiet", "-q", is_flag=True, help="Leave out the proved steps that have no proviso.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@reading_options
@checking_options
def command(
    paths: tuple[str, ...],
    form: str,
    strict: bool | None,
    verbose: bool,
    quiet: bool,
    watch: bool,
    reading: Reading,
    checking: Checking,
) -> None:
    """Give a verdict for each displayed step.

    PATH is a .tex, .md, .qmd, .txt or .ipynb document, a folder of them, or a .py derivation, which is run.

    The exit status is 1 if a step is refuted, unread or vacuous, and 2 for bad input.
    """
    paths = reading.or_project(paths)
    output = _Output(form, reading.project.strict if strict is None else strict, verbose, quiet)
    status = 0
    latest: dict[str, DocumentResult] = {}  # a file with an error keeps the results of the save before

    def run() -> list[str]:
        nonlocal status
        documents, errors = reading.load_all(paths)
        results = checking.check(documents, outlines=verbose) if documents else []
        failures = list(strict_failures(documents)) if output.strict else []
        output.show(results, errors, failures)
        if latest and results:
            from proofcheck.cli.watching import changes
            from proofcheck.report.console import print_lines

            print_lines(changes(list(latest.values()), results), stderr=True)
        latest.update((result.document.file, result) for result in results)
        passed = not failures and all(result.passes(strict=output.strict) for result in results)
        status = BAD_INPUT if errors else int(not passed)
        return reading.inputs(documents, errors)

    if watch:
        from proofcheck.cli.watching import run_on_every_save

        run_on_every_save(run, paths)
    else:
        run()
    sys.exit(status)
