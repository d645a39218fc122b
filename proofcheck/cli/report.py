"""proofcheck report."""

import sys

import click

from proofcheck.cli import BAD_INPUT, complain
from proofcheck.cli.options import Checking, Reading, checking_options, deliver, output_option, reading_options
from proofcheck.files import refuse_to_overwrite


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@output_option("OUT.html")
@reading_options
@checking_options
def command(paths: tuple[str, ...], output: str, reading: Reading, checking: Checking) -> None:
    """Check documents, folders or .py derivations, and write one web page that works offline."""
    from proofcheck.report.page import as_page

    paths = reading.or_project(paths)
    documents, errors = reading.load_all(paths)
    refuse_to_overwrite(output, [*paths, *reading.inputs(documents, errors)])
    for error in errors:
        complain(error)
    if documents:
        results = checking.check(documents)
        deliver(output, as_page(results, errors), results)
    sys.exit(BAD_INPUT if errors else 0)
