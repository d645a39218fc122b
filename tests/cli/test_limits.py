import json
import resource
import subprocess
import sys

MONSTERS = {
    "macro.tex": r"\def\a{\a\a} \[ \a \le 1 \]",
    "brackets.tex": rf"\[ {'(' * 10_000}1{')' * 10_000} \le 1 \]",
    "tower.tex": r"\[ 9^{9^{9^9}} \le 1 \]",
    "power.tex": "% pc: matrix A, B\n" r"\[ (A + B)^{200} = (B + A)^{199} (A + B) \]",
}


def test_what_is_past_a_limit_spares_the_rest_within_two_gigabytes(write):
    files = [write(name, text + r" \[ 1 \le 2 \]") for name, text in MONSTERS.items()]
    done = subprocess.run(
        [sys.executable, "-m", "proofcheck", "check", "--format", "json", *files],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        capture_output=True,
        text=True,
    )
    report = json.loads(done.stdout)
    (refusal,), steps = report["errors"], report["steps"]
    assert (refusal["file"], done.returncode) == ("macro.tex", 2)
    assert "past the limit" in refusal["message"]
    assert [step["verdict"] for step in steps[1::2]] == ["proved"] * 3
    brackets, tower, power = (step["verdict"] for step in steps[::2])
    assert brackets == tower == "unread"
    assert power in ("proved", "tested")
    assert "internal error" not in done.stdout
    assert "Traceback" not in done.stderr
