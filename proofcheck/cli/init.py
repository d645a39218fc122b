"""proofcheck init."""

import click

from proofcheck.cli.options import Reading, reading_options
from proofcheck.errors import Place, ProofcheckError


@click.command()
@click.argument("file")
@click.option("--bare", is_flag=True, help="Leave out the comment marks, to save the result for --context.")
@reading_options
def command(file: str, bare: bool, reading: Reading) -> None:
    """Print directives for the symbols that FILE leaves undeclared, to paste above its first display and edit."""
    from proofcheck.read import starter_context
    from proofcheck.report.console import harmless, print_notes

    document = reading.load(file)
    print_notes(file, document.notes)
    if not document.steps:
        raise ProofcheckError("there is no step to check: put a relation in a displayed formula", Place(file))
    lines, doubts = starter_context(document)
    lines = list(map(harmless, lines))
    if not lines:
        click.echo("Nothing to add: the steps that can be read use only declared symbols.", err=True)
        return
    if bare:
        click.echo("\n".join(lines))
    elif file.lower().endswith((".tex", ".ltx")):
        click.echo("\n".join(f"% pc: {line}" for line in lines))
    else:
        click.echo("\n".join(["<!-- pc:", *lines, "-->"]))
    advice = "These sorts are guesses. Correct them, and add the hypotheses with `assume`, `define` and `lipschitz`."
    for note in (*doubts, advice):
        click.echo(harmless(note), err=True)
