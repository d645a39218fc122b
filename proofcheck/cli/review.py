"""proofcheck review."""

from __future__ import annotations

import sys

import click

from proofcheck.cli.faults import BAD_INPUT, complain
from proofcheck.cli.options import Reading, cache_folder, prepare_process, reading_options


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--all", "everything", is_flag=True, help="List every step, with what each proof rests on.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", help="The output.")
@click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Worker processes, one a file.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@reading_options
def command(
    paths: tuple[str, ...], everything: bool, form: str, jobs: int | None, no_cache: bool, reading: Reading
) -> None:
    """Referee a document as it stands: the lines that look wrong, and the conditions that it never states.

    PATH is a .tex, .md, .qmd, .txt or .ipynb document, or a folder of them.

    The exit status is 1 if a step is suspect, and 2 for bad input.
    """
    prepare_process()
    from proofcheck.check import Cache
    from proofcheck.report import review as report
    from proofcheck.report.console import counted, print_lines
    from proofcheck.report.progress import Progress
    from proofcheck.review import Finding, review_files

    def found(finding: Finding) -> None:
        if finding.kind == "suspect":
            progress.wrong(finding.place, finding.kind, finding.reason)

    files, errors = reading.files_in(reading.or_project(paths))
    cache = None if no_cache else Cache(cache_folder())
    with Progress(f"reviewing {counted(len(files), 'file')}") as progress:
        reviews, unread = review_files(
            files, reading.options, jobs=jobs, cache=cache, progress=progress.show, begin=progress.begin, found=found
        )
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
