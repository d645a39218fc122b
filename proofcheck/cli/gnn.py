"""`proofcheck gnn`."""

import json
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from proofcheck.cli.outputs import check_replaceable, force_option


@click.command("gnn")
@click.option("--instance", type=click.Path(path_type=Path), metavar="FILE.json", help="Check your own network.")
@click.option("--instances", type=click.IntRange(1), default=100, show_default=True, help="How many for each case.")
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of the generated instances.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE", help="Draw change and bound (png, pdf, svg).")
@force_option
@click.pass_context
def command(
    context: click.Context, instance: Path | None, instances: int, seed: int, style: str, plot: Path | None, force: bool
) -> None:
    """Confirm the stability bounds of graph networks, on generated instances or on your own.

    The exit status is 1 if a hypothesis or an inequality fails.
    """
    if instance and context.get_parameter_source("instances") is not ParameterSource.DEFAULT:
        raise click.UsageError("--instances counts generated instances: leave it out with --instance")

    from rich.console import Console
    from rich.progress import track

    from proofcheck.files import write_whole
    from proofcheck.gnn import Network, analyse, text
    from proofcheck.gnn.files.instance_files import read_instance
    from proofcheck.gnn.instance import CASES
    from proofcheck.gnn.plot import draw, draw_network, picture_format
    from proofcheck.gnn.survey import Survey, sample
    from proofcheck.report.console import print_lines

    suffix = picture_format(plot) if plot else ""
    network, sources = read_instance(instance) if instance else (None, [])
    if plot:
        check_replaceable(plot, sources, force=force)
    if isinstance(network, Network):
        if plot and not network.S_perturbed:
            raise click.UsageError("--plot draws the change beside its bound: give S_perturbed in the instance file")
        trained = analyse(network)
        report, lines, picture = trained.as_json(), text.describe_network(trained), partial(draw_network, trained)
    elif network:
        analysis = analyse(network)
        report, lines, picture = analysis.as_json(), text.describe_analysis(analysis), partial(draw, [analysis])
    else:
        errors, surveys = Console(stderr=True), []
        for case, name in CASES.items():
            running = sample(case, instances, seed)
            shown = track(running, name, instances, console=errors, transient=True, disable=not errors.is_terminal)
            surveys.append(Survey(case, list(shown)))
        confirmed = not any(survey.failures for survey in surveys)
        report = {"schema": 1, "seed": seed, "cases": [s.as_json() for s in surveys], "confirmed": confirmed}
        lines, picture = text.describe_surveys(surveys), partial(draw, [survey.tightest for survey in surveys])

    if style == "json":
        click.echo(json.dumps(report, indent=1))
    else:
        print_lines(lines)
    if plot:
        write_whole(plot, picture(suffix))
    context.exit(0 if report["confirmed"] else 1)
