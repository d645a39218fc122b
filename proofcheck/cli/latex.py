"""proofcheck latex."""

import click

from proofcheck.cli.options import Checking, Reading, checking_options, deliver, output_option, reading_options
from proofcheck.errors import Place, ProofcheckError
from proofcheck.files import refuse_to_overwrite


@click.command()
@click.argument("file")
@output_option("OUT.tex")
@click.option("--fragment", is_flag=True, help="Leave out the preamble, to paste or \\input the rest.")
@click.option("--expand", is_flag=True, help="Fill in the lines that each proved step jumps over.")
@reading_options
@checking_options
def command(file: str, output: str, fragment: bool, expand: bool, reading: Reading, checking: Checking) -> None:
    """Check FILE, a document or a .py derivation, and write it as LaTeX with a reason beside each line."""
    from proofcheck.report.latex import as_latex

    document = reading.load(file)
    if not document.steps:
        raise ProofcheckError("there is no step to write: put a relation in a displayed formula", Place(file))
    refuse_to_overwrite(output, reading.inputs([document]))
    results = checking.check([document], diagnose=False, outlines=True)
    deliver(output, as_latex(results[0], fragment=fragment, expand=expand), results)
