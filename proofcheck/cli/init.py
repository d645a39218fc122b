"""proofcheck init."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from proofcheck.cli.options import Reading, prepare_process, reading_options
from proofcheck.errors import Place, ProofcheckError

if TYPE_CHECKING:
    from proofcheck.claims.steps import Context, Hypothesis

_GUESSED = "These sorts are guesses. Correct them, and add the hypotheses with `assume`, `define` and `lipschitz`."
_DRAFTED = (
    "Paste this at the top of the file, outside any proof. Its line numbers are those before pasting.\n"
    "Proofs will rest on these directives, so compare them with the text. Once none is missing, delete `draft`."
)


@click.command()
@click.argument("file")
@click.option("--bare", is_flag=True, help="Leave out the comment marks, to save the result for --context.")
@reading_options
def command(file: str, bare: bool, reading: Reading) -> None:
    """Draft directives from what FILE says of its symbols, to paste at its top and edit."""
    prepare_process()
    from proofcheck.read import Draft, read_draft, starter_context
    from proofcheck.report.console import harmless, print_notes

    if file.endswith(".py"):
        document = reading.load(file)
        declarations, doubts = starter_context(document)
        draft = Draft([(line, "") for line in declarations], doubts)
    else:
        document, draft = read_draft(
            file, _clash, context_file=reading.context_file, macros=reading.macros, include_root=reading.include_root
        )
    print_notes(file, document.notes)
    if not document.steps:
        raise ProofcheckError("there is no step to check: put a relation in a displayed formula", Place(file))
    comment = "#" if bare else "%"
    lines = [harmless(f"{line}  {comment} {origin}" if origin else line) for line, origin in draft.lines]
    if not lines:
        click.echo("Nothing to add: the steps that can be read use only declared symbols.", err=True)
        return
    if bare:
        click.echo("\n".join(lines))
    elif file.lower().endswith((".tex", ".ltx")):
        click.echo("\n".join(f"% pc: {line}" for line in lines))
    else:
        click.echo("\n".join(["<!-- pc:", *lines, "-->"]))
    for note in (*draft.remarks, *(_DRAFTED if draft.is_from_prose else _GUESSED).splitlines()):
        click.echo(harmless(note), err=True)


def _clash(context: Context) -> tuple[Hypothesis, ...]:
    from proofcheck import prove
    from proofcheck.check import Faults

    return Faults().attempt("prover", prove.find_clash, context) or ()
