"""Record what a release writes and offers: PYTHONPATH=CHECKOUT python tests/release/record.py tests/release/NAME.

CHECKOUT holds the release. The recorded files are never edited afterwards.
"""

import importlib
import inspect
import json
import subprocess
import sys
from pathlib import Path

import click
import hypothesis

INPUTS = Path(__file__).resolve().parent / "inputs"
CHECKED = ("notation.tex", "slips.tex", "layer_inheritance.py")
PUBLIC = ("proofcheck", "proofcheck.strategies", "proofcheck.testing", "proofcheck.gnn", "proofcheck.gnn.strategies")
NETWORK = {
    "case": 3,
    "S": [[0, "1/2", 0], ["1/2", 0, "1/2"], [0, "1/2", 0]],
    "filter_taps_per_layer": [["1/4", "1/2", "1/4"], [0, 1]],
    "activation": "leaky_relu",
    "negative_slope": "1/10",
    "permutation": [2, 0, 1],
}


def interface():
    """Every public name, with its parameters if it is a function or a class."""
    listing = {}
    for module in map(importlib.import_module, PUBLIC):
        listing |= {f"{module.__name__}.{name}": parameters(getattr(module, name)) for name in module.__all__}
    listing["proofcheck.strategies.Instance"] = []  # a base class, which users never call
    for label, sample in samples().items():
        members = (name for name in dir(sample) if not name.startswith("_") or name == "_repr_html_")
        listing |= {f"{label}.{name}": parameters(inspect.getattr_static(sample, name)) for name in members}
    return listing | flags()


def parameters(value):
    if not (inspect.isfunction(value) or inspect.isclass(value)):
        return []
    listed = []
    for parameter in inspect.signature(value).parameters.values():
        text = str(parameter.replace(annotation=parameter.empty))
        listed.append(f"keyword {text}" if parameter.kind is parameter.KEYWORD_ONLY else text)
    return listed


def samples():
    """One object of each class that the public modules return, since attributes are set on objects."""
    import proofcheck
    from proofcheck import gnn, strategies

    proof = proofcheck.Proof()
    lemma = proof.lemma("false", proof.scalar("a") > 0)
    result = proof.check(instances=1)
    network = gnn.Instance(**NETWORK)
    settings = hypothesis.settings(database=None, derandomize=True, phases=[hypothesis.Phase.generate])
    return {
        "Proof": proof,
        "Lemma": lemma,
        "Result": result,
        "Result.steps[0]": result.steps[0],
        "Result.steps[0].counterexample": result.steps[0].counterexample,
        "ProofcheckError": proofcheck.ProofcheckError("a message"),
        "strategies.Instance": hypothesis.find(strategies.instances(proof), lambda _: True, settings=settings),
        "gnn.Instance": network,
        "gnn.Analysis": gnn.analyse(network),
    }


def flags():
    from _pytest.config.argparsing import Parser

    from proofcheck import cli, pytest_plugin

    context, parser = click.Context(cli.main), Parser(_ispytest=True)
    pytest_plugin.pytest_addoption(parser)
    listing = {f"pytest {flag}": [] for option in parser.getgroup("proofcheck").options for flag in option.names()}
    for name in cli.main.list_commands(context):
        for option in cli.main.get_command(context, name).params:
            choices = list(getattr(option.type, "choices", ()))
            listing |= {f"proofcheck {name} {flag}": choices for flag in (*option.opts, *option.secondary_opts)}
    return listing


def record(folder):
    from proofcheck import gnn

    def write(name, *arguments):
        done = subprocess.run([sys.executable, "-m", "proofcheck", *arguments], cwd=INPUTS, capture_output=True)
        assert done.returncode in (0, 1), done.stderr
        (folder / name).write_bytes(done.stdout)

    folder.mkdir()
    for name in CHECKED:
        stem = Path(name).stem
        write(f"{stem}.json", "check", "--no-cache", "--format", "json", name)
        write(f"{stem}_suite.py", "tests", "--no-cache", name)
    write("layer_inheritance.tex", "latex", "--no-cache", "layer_inheritance.py")
    write("undeclared.html", "report", "--no-cache", "undeclared.md")
    write("undeclared.pc", "init", "--bare", "undeclared.md")
    gnn.save_instance(gnn.Instance(**NETWORK), folder / "network.json")
    write("network_analysis.json", "gnn", "--format", "json", "--instance", folder / "network.json")
    lines = (f"{json.dumps(name)}: {json.dumps(listed)}" for name, listed in interface().items())
    (folder / "interface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
