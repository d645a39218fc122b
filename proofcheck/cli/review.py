"""proofcheck review."""

from __future__ import annotations

import sys

import click

from proofcheck.cli.faults import BAD_INPUT, complain
from proofcheck.cli.options import Reading, prepare_process, reading_options


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--all", "everything", is_flag=True, help="List every step, with what each proof rests on.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", help="The output.")
@click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Worker processes, one a file.")
@reading_options
def command(paths: tuple[str, ...], everything: bool, form: str, jobs: int | None, reading: Reading) -> None:
    """Referee a document as it stands: the lines that look wrong, and the conditions that it never states.

    PATH is a .tex, .md, .qmd, .txt or .ipynb document, or a folder of them.

    The exit status is 1 if a step is suspect, and 2 for bad input.
    """
    prepare_process()
    from proofcheck.report import review as report
    from proofcheck.report.console import print_lines
    from proofcheck.review import review_files

    files, errors = reading.files_in(reading.or_project(paths))
    reviews, unread = review_files(files, reading.options, jobs=jobs)
    errors += unread
    if form == "json":
        click.echo(report.as_json(reviews, errors))
    elif form == "github":
        click.echo("\n".join(report.annotations(reviews, errors)))
    elif reviews:
        print_lines(report.lines(reviews, everything=everything))
    for error in errors:
        complain(error)
    has_suspect = any(finding.kind == "suspect" for review in reviews for finding in review.findings)
    sys.exit(BAD_INPUT if errors else int(has_suspect))
