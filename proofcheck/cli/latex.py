"""proofcheck latex."""

import click

from proofcheck.cli.options import Checking, Reading, checking_options, reading_options
from proofcheck.cli.outputs import Output, output_options


@click.command()
@click.argument("file")
@output_options("OUT.tex")
@click.option("--fragment", is_flag=True, help="Leave out the preamble, to paste or \\input the rest.")
@click.option("--expand", is_flag=True, help="Fill in the lines that each proved step jumps over.")
@click.option("--prove-imports", is_flag=True, help="Prove the lemmas of imported files, and do not just cite them.")
@reading_options
@checking_options
def command(
    file: str, output: Output, fragment: bool, expand: bool, prove_imports: bool, reading: Reading, checking: Checking
) -> None:
    """Check FILE, a document or a .py derivation, and write it as LaTeX with a reason beside each line."""
    from proofcheck.report.latex import as_latex

    results = checking.check([reading.load_to_write(file, output)], diagnose=False, outlines=expand, arguments=True)
    output.deliver(as_latex(results[0], fragment=fragment, expand=expand, prove_imports=prove_imports), results)
