"""The command line. Each command is a module that exposes `command`, and is imported only when it is called."""

import importlib
from typing import Any

import click

from proofcheck.cli.faults import prepare_streams, without_tracebacks

# The summaries stand here so that --help imports no command.
_COMMANDS = {
    "review": "Referee a document as it stands, with no directives.",
    "check": "Give a verdict for each displayed step.",
    "lsp": "Serve an editor, over the Language Server Protocol.",
    "init": "Print a starter context for a document.",
    "latex": "Write a checked derivation as LaTeX.",
    "report": "Write the verdicts as one web page.",
    "tests": "Write a property-based pytest module.",
    "gnn": "Confirm the stability bounds of graph networks.",
    "examples": "Write out the shipped derivations.",
}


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

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        prepare_streams()
        with without_tracebacks():  # --help and --version print from here
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> object:
        with without_tracebacks():
            return super().invoke(ctx)


@click.group(cls=_LazyGroup, name="proofcheck", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proofcheck-companion", prog_name="proofcheck")
def main() -> None:
    """Check each displayed step of a proof: a proof for all dimensions, or a small counterexample."""
