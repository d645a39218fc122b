import json
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

from proofcheck import Proof, norm

TEXT = r"""
    % pc: matrix A, B
    % pc: vector x, y
    % pc: assume \|A\| \le 1
    \[ \|A x - A y\| \le \|A\| \|x - x\| \le \|x - y\| \]
    \[ A B = B A \]
    \[ \|A x + B x + A y + B y + A B x + B A x + A B y + B A y\| \le 2 \|A B x + B A x + A B y + B A y + x\| + \]
"""
HOSTILE = '</script></title></style><img src=x onerror="alert(1)"> \\input{x} % _ """ {{ 7 * 7 }}'
# The report allows no script, so a page around it looks inside at a phone's width.
PHONE = """
    <iframe src="report.html" width="340" height="700"></iframe>
    <script>
    onload = () => {
      const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
      document.body.textContent = JSON.stringify({
        spill: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        formulas: all("math").map(node => node.getBoundingClientRect().height),
        rows: all("mtr").map(node => node.getBoundingClientRect().top),
        plots: all("svg").length,
        verdicts: all(".step .verdict").map(node => node.innerText.replace(/ +/, " ")),
      });
    };
    </script>
"""


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_the_page_on_a_phone(cli, write, program):
    cli("report", write("a.tex", TEXT), "-o", "report.html")
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--user-data-dir=profile",
    ]
    command = [program("chromium"), *flags, "--allow-file-access-from-files", "--dump-dom"]
    done = subprocess.run(
        [*command, Path(write("phone.html", PHONE)).resolve().as_uri()], capture_output=True, timeout=120
    )
    seen = json.loads(re.search("<body>(.*)</body>", done.stdout.decode(), re.DOTALL)[1])
    assert seen["spill"] == 0
    assert min(seen["formulas"]) > 0
    assert seen["rows"][0] < seen["rows"][1]  # a matrix is set in rows
    assert seen["plots"] == 1
    assert seen["verdicts"] == ["✗ refuted", "✓ proved", "✗ refuted", "! unread"]


def test_the_page_needs_nothing_else_and_holds_the_diagnosis(cli, write):
    html = cli("report", write("a.tex", TEXT)).stdout
    links = [value for _, attributes in elements(html) for key, value in attributes.items() if key in ("href", "src")]
    assert all(link.startswith("#") for link in links)
    assert not re.search(r"url\(|@import|<script|<link", html)
    assert "Suggestion:" in html
    assert "conclusion stands" in html


def test_a_users_text_stays_text(cli, write):
    derivation = write("<b>.py", f"from proofcheck import *\nProof({HOSTILE!r}).claim(eq(1, 1))\n")
    document = write("a.md", f"$$ \\text{{{HOSTILE}}} \\href{{javascript:x}}{{y}} \\le <u> $$")
    html = cli("report", derivation, document, "<i>.tex").stdout
    tags = [tag for tag, _ in elements(html)]
    assert not {"script", "img", "u", "i"} & set(tags)
    assert "<b>.py" not in html
    assert "&lt;/script&gt;" in html
    assert "{{ 7 * 7 }}" in html


def test_proofs_and_results_display_in_jupyter():
    proof = Proof(HOSTILE)
    x = proof.vector("x")
    proof.assume(norm(x) <= 1)
    proof.claim(norm(2 * x) <= 2)
    result = proof.check()
    for html in (proof._repr_html_(), result._repr_html_()):
        tags = {tag for tag, _ in elements(html)}
        assert "math" in tags
        assert "img" not in tags
    assert "1 proved" in result._repr_html_()
    assert "1 step in 1 file: 1 proved." in repr(result)
