"""proofcheck lsp."""

import os
import sys

import click

from proofcheck.cli.options import cache_folder, prepare_process


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing. Some editors always pass it.")
def command() -> None:
    """Serve an editor, over the Language Server Protocol on standard input and output.

    A document with directives gets the verdicts of `check`, and one without gets the findings of `review`.
    """
    # Whatever else is printed, here or by the worker, goes to standard error.
    protocol = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    from proofcheck.lsp.server import serve

    sys.exit(serve(sys.stdin.buffer, protocol, prepare_process, cache_folder()))
