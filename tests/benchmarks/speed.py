"""Measure every row of docs/performance.md: python tests/benchmarks/speed.py [--cpu] [ROW...].

Each ratio compares whole processes, or runs of one server. The rivals row needs the benchmark extra.
"""

import argparse
import asyncio
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEAVY = ("sympy", "numpy", "mpmath", "hypothesis")
CHECK = (sys.executable, "-m", "proofcheck", "check", "--format", "json")
REVIEW = (sys.executable, "-m", "proofcheck", "review", "--format", "json")
IMPORTS = (sys.executable, "-c", f"import {', '.join(HEAVY)}")
SERIES = {
    "exp.tex": ("% pc: scalar a", r"\exp(a) \ge 1 + a + a^2/2", "refuted"),
    "log.tex": (r"% pc: scalar c \ge 0", r"\log(1 + c) \ge c - c^2/2", "proved"),
}
ONE_LAYER = r"""
% pc: scalar c \ge 0, \epsilon > 0
% pc: matrix H, \tilde{H}
% pc: vector x, \tilde{x}
% pc: map \sigma: vector -> vector
% pc: lipschitz \sigma: 1
% pc: assume \|x\| \le 1, \|H\| \le 1, \|\tilde{H}\| \le 1, \|\tilde{H} - H\| \le c \epsilon
\[ \|\sigma(\tilde{H} \tilde{x}) - \sigma(H x)\| \le \|\tilde{x} - x\| + c \epsilon \]
"""


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    @property
    def verdicts(self):
        return [step["verdict"] for step in json.loads(self.output)["steps"]]


def run(*command):
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime if options.cpu else time.perf_counter() - start
    return Run(seconds, usage.ru_maxrss / 1024, output)


def fastest_of_five(*commands):
    rounds = [[run(*command) for command in commands] for _ in range(5)]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


def ratio(ours, other):
    return f"{ours.seconds / other.seconds:.3g} × ({ours.seconds:.2f} s against {other.seconds:.2f} s)"


def long_document(folder, steps, *, one_context):
    """Sections of ten true steps, each about its own symbols. With one context, all are declared at the top."""
    draw = random.Random(0)
    contexts, sections = [], []
    for section in range(steps // 10):
        A, B, x, y = (f"{letter}_{{{section}}}" for letter in "ABxy")
        gain, error = draw.randint(2, 9), draw.randint(2, 9)
        hypotheses = rf"\|{A}\| \le {gain}, \|{A} - {B}\| \le {error}, \|{y}\| \le 1"
        contexts.append(f"% pc: matrix {A}, {B}\n% pc: vector {x}, {y}\n% pc: assume {hypotheses}\n")
        chains = (
            rf"\[ \|{c} {A} {x} - {c} {B} {y}\| = {c} \|{A} {x} - {B} {y}\|"
            rf" = {c} \|{A} ({x} - {y}) + ({A} - {B}) {y}\| \le {c} \|{A} ({x} - {y})\| + {c} \|({A} - {B}) {y}\|"
            rf" \le {c} \|{A}\| \|{x} - {y}\| + {c} \|{A} - {B}\| \|{y}\| \le {c * gain} \|{x} - {y}\| + {c * error} \]"
            for c in draw.sample(range(2, 50), 2)
        )
        sections.append("\n".join(chains) + "\n")
    apart = (f"% pc: reset\n{context}{text}" for context, text in zip(contexts, sections, strict=True))
    path = folder / f"steps-{steps}-{one_context}.tex"
    path.write_text("".join([*contexts, *sections] if one_context else apart))
    return path


def all_proved(result, steps):
    if result.verdicts != ["proved"] * steps:
        sys.exit(f"only {result.verdicts.count('proved')} of {steps} steps were proved")
    return result


def note(folder):
    check = (*CHECK, "--no-cache", "--context", *options.note)
    ours, imports = fastest_of_five(check, IMPORTS)
    yield f"the note against the four imports (target ≤ 3): {ratio(ours, imports)}"


def help_(folder):
    command = [sys.executable, "-X", "importtime", "-m", "proofcheck", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    yield f"heavy modules that --help imports (target none): {sorted(imported.intersection(HEAVY)) or 'none'}"


def screening(folder):
    yield from run(sys.executable, HERE / "screening.py").output.splitlines()


def rivals(folder):
    (folder / "layer.tex").write_text(ONE_LAYER)
    rival = (os.environ.get("RIVALS_PYTHON", sys.executable), HERE / "one_layer_rivals.py")
    ours, pepit = fastest_of_five((*CHECK, "--no-cache", folder / "layer.tex"), (*rival, "pepit"))
    if not pepit.output:
        sys.exit("PEPit did not run: pip install -e '.[benchmark]'")
    yield f"one layer against PEPit (target ≤ 0.6): {ratio(all_proved(ours, 1), pepit)}; {pepit.output.strip()}"
    z3 = run(*rival, "z3")
    yield f"z3 on 2 × 2 matrices: {z3.output.strip()} ({z3.seconds:.1f} s)"


def scale(folder):
    for one_context in (False, True):
        short, long = (
            all_proved(run(*CHECK, "--no-cache", "-j1", long_document(folder, steps, one_context=one_context)), steps)
            for steps in (100, 1000)
        )
        kind = "under one context" if one_context else "in sections"
        yield f"1,000 steps against 100, {kind} (target ≤ 12, 500 MB): {ratio(long, short)}, {long.megabytes:.0f} MB"


def workers(folder):
    one, two = (run(*CHECK, "--no-cache", "--jobs", jobs, options.cases) for jobs in (1, 2))
    same = "the same" if one.verdicts == two.verdicts else "OTHER"
    yield f"one worker against two (target ≥ 1.7): {ratio(one, two)}, {same} {len(one.verdicts)} verdicts"


def series(folder):
    for name, (directive, claim, verdict) in SERIES.items():
        (folder / name).write_text(f"{directive}\n\\[ {claim} \\]\n")
        ours, imports = fastest_of_five((*CHECK, "--no-cache", folder / name), IMPORTS)
        if ours.verdicts != [verdict]:
            sys.exit(f"{name} was not {verdict}")
        yield f"{name} against the four imports (target ≤ 4): {ratio(ours, imports)}"


def growth(folder):
    def growing(steps):
        names = (f"x_{{{i}}}" for i in range(steps))
        text = "".join(f"% pc: vector {x}\n% pc: assume \\|{x}\\| \\le 1\n\\[ \\|2 {x}\\| \\le 2 \\]\n" for x in names)
        (path := folder / f"growing-{steps}.tex").write_text(text)
        return (*CHECK, "--no-cache", "-j1", path)

    short, long = all_proved(*fastest_of_five(growing(40)), 40), all_proved(run(*growing(400)), 400)
    yield f"400 steps against 40, each under one more hypothesis (target ≤ 12): {ratio(long, short)}"


def review(folder):
    os.environ["PROOFCHECK_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)
    (imports,) = fastest_of_five(IMPORTS)
    seconds = steps = 0
    named = [file for path in options.papers for file in sorted(Path(path).rglob("labels.toml"))]
    if not named:
        sys.exit("--papers names no folder with a labels.toml")
    for labels in named:
        paper = tomllib.loads(labels.read_text("utf-8"))
        macros = [f"--macros={labels.parent / file}" for file in paper.get("macros", ())]
        command = (*REVIEW, f"--include-root={labels.parent}", *macros, labels.parent / paper["path"])
        cold, again = run(*command), run(*command)
        if again.output != cold.output:
            sys.exit(f"the cache changed the review of {labels.parent.name}")
        count = len(json.loads(cold.output)["steps"])
        seconds, steps = seconds + cold.seconds, steps + count
        first = f"{labels.parent.name}, {count} steps in {cold.seconds:.1f} s"
        yield f"{first}; again, against the four imports (target ≤ 3): {ratio(again, imports)}"
    hundred = Run(100 * seconds / steps, 0, "")
    yield f"100 of these {steps} steps, cold, against the four imports (target ≤ 25): {ratio(hundred, imports)}"


def editor(folder):
    os.environ["PROOFCHECK_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)
    path, old, new = options.edit
    texts = [Path(path).read_text("utf-8")]
    if old not in texts[0] or "% pc:" not in texts[0]:
        sys.exit(f"{path} must hold a directive, and the text {old}")
    texts.append(texts[-1].replace("% pc:", "One more sentence.\n% pc:", 1))
    texts.append(texts[-1].replace(old, new, 1))
    texts.append(texts[-1].replace("% pc:", "% pc: scalar \\zeta_{9} \\ge 2\n% pc:", 1))
    cold, *edits = asyncio.run(in_a_server(Path(path).resolve(), texts))
    for what, target, edit in zip(
        ("prose", "one step", "an unrelated directive"), (0.02, 0.1, 0.1), edits, strict=True
    ):
        yield f"in a server, after a change of {what} (target ≤ {target}): {ratio(edit, cold)}"


async def in_a_server(path, texts):
    """From each text of a buffer to the end of its run. An empty buffer goes first, and pays for the imports."""
    from lsprotocol import types
    from pygls.lsp.client import LanguageClient

    client, ended, uri = LanguageClient("benchmark", "1"), asyncio.Queue(), path.as_uri()
    client.feature(types.WINDOW_LOG_MESSAGE)(lambda params: ended.put_nowait(params.message))
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: None)
    await client.start_io(sys.executable, "-m", "proofcheck", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "latex", 0, "")))
    await ended.get()
    clock, runs = cpu_of_descendants if options.cpu else time.perf_counter, []
    for version, text in enumerate(texts, 1):
        start, change = clock(), types.TextDocumentContentChangeWholeDocument(text)
        document = types.VersionedTextDocumentIdentifier(version, uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        if "not checked" in (summary := await ended.get()):
            sys.exit(summary)
        runs.append(Run(clock() - start, 0, summary))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return runs


def cpu_of_descendants(process="self"):
    """Of those that are still running. It needs Linux."""
    seconds = 0
    for listed in Path(f"/proc/{process}/task").glob("*/children"):
        for child in listed.read_text().split():
            user, system = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[11:13]
            seconds += (int(user) + int(system)) / os.sysconf("SC_CLK_TCK") + cpu_of_descendants(child)
    return seconds


if __name__ == "__main__":
    measures = (note, help_, series, screening, rivals, growth, scale, workers, editor, review)
    rows = {row.__name__.rstrip("_"): row for row in measures}
    needs = {"note": "note", "workers": "cases", "editor": "edit", "review": "papers"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(rows))
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, for a busy machine")
    parser.add_argument("--note", nargs=2, metavar=("CONTEXT", "DOCUMENT"), help="a short document, for the row note")
    parser.add_argument("--cases", metavar="FOLDER", help="many documents, for the row workers")
    parser.add_argument("--edit", nargs=3, metavar=("DOCUMENT", "OLD", "NEW"), help="a step's edit, for the row editor")
    parser.add_argument("--papers", nargs="+", metavar="FOLDER", help="labelled papers, for the row review")
    options = parser.parse_args()
    compileall.compile_dir(HERE.parents[1] / "proofcheck", quiet=1)  # as an install does for the libraries
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.rows or rows:
            if name == "workers" and options.cpu:
                print("workers: not measured, since it needs the wall clock")
                continue
            if (option := needs.get(name)) and not getattr(options, option):
                print(f"{name}: not measured, since it needs --{option}")
                continue
            for line in rows[name](Path(scratch)):
                print(line, flush=True)
