"""proofcheck tests."""

import click

from proofcheck.cli.options import Checking, Reading, checking_options, reading_options
from proofcheck.cli.outputs import Output, output_options


@click.command()
@click.argument("file")
@output_options("test_x.py")
@reading_options
@checking_options
def command(file: str, output: Output, reading: Reading, checking: Checking) -> None:
    """Check FILE, a document or a .py derivation, and write a pytest module with one Hypothesis test a step."""
    from proofcheck.report.suites.modules import as_suite

    results = checking.check([reading.load_to_write(file, output)], diagnose=False)
    output.deliver(as_suite(results[0], seed=checking.seed), results)
