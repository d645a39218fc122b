"""proofcheck report."""

import sys
from collections.abc import Sequence

import click
from click.core import ParameterSource

from proofcheck.cli.faults import BAD_INPUT, complain
from proofcheck.cli.options import Checking, Reading, checking_options, reading_options
from proofcheck.cli.outputs import Output, output_options
from proofcheck.errors import ProofcheckError


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--review", is_flag=True, help="Write the findings of `review`, and not the verdicts of `check`.")
@output_options("OUT.html")
@reading_options
@checking_options
def command(paths: tuple[str, ...], review: bool, output: Output, reading: Reading, checking: Checking) -> None:
    """Check documents, folders or .py derivations, and write one web page that works offline."""
    errors = (_write_review if review else _write_verdicts)(reading.or_project(paths), output, reading, checking)
    sys.exit(BAD_INPUT if errors else 0)


def _write_verdicts(
    paths: Sequence[str], output: Output, reading: Reading, checking: Checking
) -> list[ProofcheckError]:
    from proofcheck.report.page import as_page

    documents, errors = reading.load_all(paths)
    for error in errors:
        complain(error)
    if documents:
        output.check([*paths, *reading.inputs(documents, errors)], all_were_read=not errors)
        results = checking.check(documents)
        output.deliver(as_page(results, errors), results)
    return errors


def _write_review(paths: Sequence[str], output: Output, reading: Reading, checking: Checking) -> list[ProofcheckError]:
    from proofcheck.read import read_notation
    from proofcheck.report.review import summary
    from proofcheck.report.review_page import as_page
    from proofcheck.review import review_files

    for option in ("seed", "instances"):
        if click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--review draws its own instances: leave out --{option}")
    files, errors = reading.files_in(paths)
    notations = {}
    for file in files:
        try:
            notations[file] = read_notation(file, **reading.options)
        except ProofcheckError as error:
            errors.append(error)
    for failure in errors:
        complain(failure)
    if not notations:
        return errors
    sources = [source for notation in notations.values() for source in notation.sources]
    output.check([*paths, *sources, *reading.inputs([], errors)], all_were_read=not errors)
    reviews, unread = review_files(list(notations), reading.options, jobs=checking.jobs)
    for failure in unread:
        complain(failure)
    errors += unread
    if reviews:
        output.write(as_page(reviews, notations, errors), summary(reviews), {each.file: each.notes for each in reviews})
    return errors
