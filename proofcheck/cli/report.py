"""proofcheck report."""

import sys

import click

from proofcheck.cli.faults import BAD_INPUT, complain
from proofcheck.cli.options import Checking, Reading, checking_options, reading_options
from proofcheck.cli.outputs import Output, output_options


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@output_options("OUT.html")
@reading_options
@checking_options
def command(paths: tuple[str, ...], output: Output, reading: Reading, checking: Checking) -> None:
    """Check documents, folders or .py derivations, and write one web page that works offline."""
    from proofcheck.report.page import as_page

    paths = reading.or_project(paths)
    documents, errors = reading.load_all(paths)
    for error in errors:
        complain(error)
    if documents:
        output.check([*paths, *reading.inputs(documents, errors)], all_were_read=not errors)
        results = checking.check(documents)
        output.deliver(as_page(results, errors), results)
    sys.exit(BAD_INPUT if errors else 0)
