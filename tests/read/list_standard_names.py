"""Write proofcheck/read/files/tex/standard_names.txt, by asking pdflatex which commands each package defines.

Run it as `python tests/read/list_standard_names.py > proofcheck/read/files/tex/standard_names.txt`. It needs TeX Live.
"""

import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

CLASSES = ["article", "report", "book", "amsart"]
PACKAGES = [
    "amsmath",
    "amsfonts",
    "amssymb",
    "amsthm",
    "mathtools",
    "bm",
    "physics",
    "ifthen",
    "etoolbox",
    "xparse",
    "environ",
    "comment",
    "verbatim",
    "version",
    "versions",
    "import",
    "inputenc",
    "fontenc",
    "graphicx",
    "geometry",
]
_PROBE = r"""\def\probe#1{\ifcsname#1\endcsname\expandafter\ifx\csname#1\endcsname\relax\else
\immediate\write15{#1:\expandafter\meaning\csname#1\endcsname}\fi\fi}"""


def defined(preamble, folder):
    """The names that a preamble defines, of those that the files which it opens spell out."""
    source = folder / "probe.tex"

    def run(body):
        source.write_text(rf"{preamble} \begin{{document}} {body} \end{{document}}")
        command = ["pdflatex", "-recorder", "-interaction=batchmode", source.name]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    run("")
    files = set(re.findall(r"INPUT (.*\.(?:sty|cls|clo|def))\n", (folder / "probe.fls").read_text()))
    kernel = ["kpsewhich", "latex.ltx", "fontmath.ltx", "fonttext.ltx"]
    files |= set(subprocess.run(kernel, capture_output=True, text=True, check=True).stdout.split())
    names = {name for file in files for name in re.findall("[A-Za-z]+", Path(file).read_text("latin-1"))}
    names |= {form.format(name) for name in names for form in ("end{}", "the{}")}
    probes = "\n".join(rf"\probe{{{name}}}" for name in sorted(names))
    run(rf"\immediate\openout15=names.txt {_PROBE} {probes} \immediate\closeout15")
    lines = (folder / "names.txt").read_text("latin-1")
    # A question mark tells a conditional, which \fi closes, from a macro whose name starts with "if".
    found = re.findall(r"^([A-Za-z]+):(\\if[a-z]*$)?", lines, re.MULTILINE)
    return {name + "?" * bool(test) for name, test in found}


def main():
    print("# The commands that LaTeX and some packages define. Written by tests/read/list_standard_names.py.")
    with tempfile.TemporaryDirectory() as scratch:
        classes = {name: defined(rf"\documentclass{{{name}}}", Path(scratch)) for name in CLASSES}
        kernel = set.intersection(*classes.values()) | {"relax"}
        lists = {"latex": kernel} | {name: names - kernel for name, names in classes.items()}
        for name in PACKAGES:
            preamble = rf"\documentclass{{article}} \usepackage{{{name}}}"
            lists[name] = defined(preamble, Path(scratch)) - kernel - classes["article"]
    for name, names in lists.items():
        print(f"\n[{name}]", *textwrap.wrap(" ".join(sorted(names)), 120), sep="\n")


if __name__ == "__main__":
    main()
