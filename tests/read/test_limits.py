"""Past a limit the answer is a message. These run in a process with at most 2 GB of memory."""

import json
import os
import resource
import subprocess
import sys

import pytest

from proofcheck.errors import ProofcheckError
from proofcheck.read import limits, read_document

DOCUMENTS = {
    "runaway.tex": (r"\def\a{\a\a}\a", r"macro \a grows past the limit"),
    "loop.md": (r"$$\def\a{\a}\a = 1$$", r"macro \a grows past the limit"),
    "brackets.tex": (r"\[" + "(" * 10_000 + "1" + ")" * 10_000 + r" = 1\]", "past the limit of 100 levels"),
    "braces.tex": (r"\[" + "{" * 10_000 + "1" + "}" * 10_000 + r" = 1\]", "past the limit of 100 levels"),
    "bars.tex": (r"\[" + r"\lvert " * 10_000 + "1" + r"\rvert " * 10_000 + r" = 1\]", "past the limit of 100 levels"),
    "roots.tex": (r"\[" + r"\sqrt{" * 10_000 + "1" + "}" * 10_000 + r" = 1\]", "past the limit of 100 levels"),
    "tower.tex": (r"\[ 9^{9^{9^9}} \ge 1 \]", "exponent is past the limit"),
    "powers.tex": (r"\[ ((9^{99})^{99})^{99} \ge 1 \]", "exponent is past the limit"),
    "digits.tex": (r"\[" + "9" * 5_000 + r"\ge 1 \]", "past the limit of 1,000 digits"),
    "display.tex": (r"\[" + "1+" * 150_000 + r"1 = 1\]", "past the limit of 200,000 tokens"),
}
BINOMIAL = "% pc: matrix A, B\n\\[ (A+B)^{200} = (B+A)^{199} (A+B) \\] \\[ (A+B)^{200} = A^{200} + B^{200} \\]"


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, text in {"binomial.tex": BINOMIAL, **{name: case[0] for name, case in DOCUMENTS.items()}}.items():
        (folder / name).write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "proofcheck", "check", "--format", "json", "--jobs", "1", "--no-cache", "."],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)),
    )
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout)["steps"], done.stderr.splitlines()


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_answer_names_the_limit(answers, name):
    steps, errors = answers
    said = [step["reason"] for step in steps if step["file"].endswith(name)] + [line for line in errors if name in line]
    assert len(said) == 1
    assert DOCUMENTS[name][1] in said[0]


def test_a_power_too_large_to_expand_still_gets_a_sound_verdict(answers):
    true, false = (step for step in answers[0] if step["file"].endswith("binomial.tex"))
    assert true["verdict"] in ("proved", "tested")
    assert false["verdict"] == "refuted"


def test_a_file_past_the_limit_is_not_opened(write):
    os.truncate(write("big.tex", ""), limits.FILE_BYTES + 1)
    with pytest.raises(ProofcheckError, match="past the limit of 20 MB"):
        read_document("big.tex")


@pytest.mark.parametrize(("files", "copies", "limit"), [(40, 1, "30 levels"), (15, 2, "2,000 times")])
def test_includes_have_limits(write, files, copies, limit):
    for i in range(files):
        write(f"f{i}.tex", rf"\input{{f{i + 1}}}" * copies)
    with pytest.raises(ProofcheckError, match=limit):
        read_document("f0.tex")
