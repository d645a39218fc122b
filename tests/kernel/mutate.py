"""Mutation testing of the kernel with mutmut, on a copy: python tests/kernel/mutate.py FOLDER

It prints the counts, and writes each surviving mutant's change to FOLDER/survivors.txt. Use a new folder each time.
"""

import ast
import difflib
import json
import os
import resource
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Each part meets only its own tests, which is quicker, and can only raise the number of survivors.
PARTS = {
    "theories": (["laws", "theories/*"], ["test_laws.py", "test_operations.py", "test_terms.py"]),
    "rules": (["rules", "rewriting", "forms"], ["test_tampering.py", "test_rules.py", "test_binders.py"]),
    "terms": (
        ["polynomials", "algebra", "binding", "formulas"],
        ["test_terms.py", "test_operations.py", "test_binders.py"],
    ),
}
SETTINGS = """
[tool.mutmut]
source_paths = ["proofcheck"]
only_mutate = {modules}
pytest_add_cli_args_test_selection = {tests}
pytest_add_cli_args = ["--import-mode=importlib", "--tb=no", "--assert=plain", "-k", "not rests_on_assert"]
disable_mutation_types = ["string.lower", "string.upper"]
process_isolation = "forkserver"
use_git_change_detection = false
timeout_multiplier = 5
timeout_constant = 40
"""
OUTCOMES = {0: "survived", 1: "killed", 3: "killed", 33: "no tests", 36: "timeout", -24: "timeout"}


class Exposing(ast.NodeTransformer):
    """mutmut passes over decorated functions and deletes no statements. It need not change messages."""

    def visit_FunctionDef(self, node):
        self.generic_visit(node)
        if not node.decorator_list or ast.unparse(node.decorator_list[0]) in ("staticmethod", "cache"):
            return node
        decorator = node.decorator_list.pop()
        return [node, ast.parse(f"{node.name} = {ast.unparse(decorator)}({node.name})").body[0]]

    def visit_Call(self, node):
        self.generic_visit(node)
        if ast.unparse(node.func) != "require":
            return node
        # Turning this False into True deletes the check.
        condition = ast.BoolOp(ast.Or(), [node.args[0], ast.Constant(False)])
        return ast.Call(node.func, [condition, ast.Name("__name__")], [])


def prepare(folder, modules, tests):
    for part in ("proofcheck", "tests/kernel"):
        shutil.copytree(ROOT / part, folder / part, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "proofcheck/__init__.py").touch()
    paths = [path for module in modules for path in sorted(ROOT.glob(f"proofcheck/kernel/{module}.py"))]
    files = [path.relative_to(ROOT).as_posix() for path in paths]
    for file in files:
        (folder / file).write_text(ast.unparse(Exposing().visit(ast.parse((ROOT / file).read_bytes()))), "utf-8")
    (folder / "pyproject.toml").write_text(SETTINGS.format(modules=files, tests=[f"tests/kernel/{x}" for x in tests]))


def outcomes(folder):
    for file in sorted(folder.glob("mutants/proofcheck/kernel/**/*.meta")):
        for name, code in json.loads(file.read_bytes())["exit_code_by_key"].items():
            yield name, OUTCOMES.get(code, f"exit status {code}")


def alive(folder):
    return [name for name, outcome in outcomes(folder) if outcome != "killed"]


def changes(folder, names):
    functions = {}
    for file in folder.glob("mutants/proofcheck/kernel/**/*.py"):
        nodes = (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.FunctionDef))
        module = ".".join(file.relative_to(folder / "mutants").with_suffix("").parts).removesuffix(".__init__")
        functions |= {f"{module}.{node.name}": node for node in nodes}
    for name in names:
        old, new = (ast.unparse(functions[n].body).splitlines() for n in (name.rpartition("_")[0] + "_orig", name))
        yield "\n".join([name, *(line for line in difflib.ndiff(old, new) if line[0] in "+-"), ""])


def main(target, *parts):
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    survivors = []
    for part in parts or PARTS:
        folder = Path(target, part)
        prepare(folder, *PARTS[part])
        with (folder / "log.txt").open("w") as log:
            command = [sys.executable, "-m", "mutmut", "run", "--max-children", "2"]
            subprocess.run(command, cwd=folder, env=environment, stdout=log, check=True)
        print(part, dict(Counter(outcome for _, outcome in outcomes(folder))), flush=True)
        survivors += changes(folder, alive(folder))
        Path(target, "survivors.txt").write_text("".join(survivors), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
