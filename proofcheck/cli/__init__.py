"""The command line. Each command is a module that exposes `command`, and is imported only when it is called."""

import importlib
import io
import sys

import click

from proofcheck.errors import ProofcheckError

# The summaries stand here so that --help imports no command.
_COMMANDS = {
    "check": "Give a verdict for each displayed step.",
    "init": "Print a starter context for a document.",
    "latex": "Write a checked derivation as LaTeX.",
    "report": "Write the verdicts as one web page.",
    "tests": "Write a property-based pytest module.",
    "gnn": "Confirm the stability bounds of graph networks.",
    "examples": "Write out the shipped derivations.",
}
BAD_INPUT = 2
_INTERRUPTED = 130


def complain(error: ProofcheckError) -> None:
    """Print bad input as one message on standard error."""
    from proofcheck.report.console import print_error

    print_error(error)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ProofcheckError as error:
            complain(error)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(_INTERRUPTED)


@click.group(cls=_LazyGroup, name="proofcheck", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proofcheck-companion", prog_name="proofcheck")
def main() -> None:
    """Check each displayed step of a proof: a proof for all dimensions, or a small counterexample."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has ‖ and ≤
