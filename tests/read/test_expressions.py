import pytest


@pytest.mark.parametrize(
    ("spelled", "meaning"),
    [
        (r"\bigl\lVert x \bigr\rVert^2_2", r"\|x\|_2^{2}"),
        (r"\left|\left| x \right|\right| ||y||", r"\|x\| \|y\|"),
        (r"||a| - |b||", r"\lvert |a| - |b| \rvert"),
        (r"\|A\|_{\mathrm{op}} + \|A\|_{\text{F}}", r"\|A\|_2 + \|A\|_F"),
        (r"2 x \cdot A y", r"2 \langle x, A y \rangle"),
        (r"\left< x, y \right> + \langle x \mid y \rangle", r"\langle x, y \rangle + \langle x, y \rangle"),
        (r"\nabla f\left(x\right)^\mathsf{T} A^{-T} y", r"\nabla f(x)^{\top} (A^{-1})^{\top} y"),
        (r"\|Tx - T(x^{\ast})\|", r"\|T(x) - T(x^*)\|"),
        (r"\|\mathbb{I} - W^T_k\|", r"\|I - W_{k}^{\top}\|"),
        (r"a(b + c)", "a (b + c)"),
        (r"\tfrac12 a + {a \over b}", r"\frac{1}{2} a + \frac{a}{b}"),
        (r"\sum_{i=1}^N a_i b - c", r"\sum_{i = 1}^{N} a_{i} b - c"),
        (r"\sum_{i \in [N]} a_i + \Sigma_{i=0}^k a_i", r"\sum_{i = 1}^{N} a_{i} + \sum_{i = 0}^{k} a_{i}"),
        (r"\prod_{i=1}^N (b \cdot c)", r"\prod_{i = 1}^{N} (b c)"),
        (r"max(a, b) + log(c)", r"\max(a, b) + \log(c)"),
        (r"\underbrace{b}_{\le 1} \cancel{c} + \textcolor{red}{d}", "b c + d"),
        ("‖x‖₂² − η·⟨x, y⟩ + √(a+b) + aₖ₊₁", r"\|x\|_2^{2} - \eta \langle x, y \rangle + \sqrt{a + b} + a_{k + 1}"),
        (r"L/2 \|x\|^2", r"\frac{L}{2} \|x\|^{2} [doubt]"),
        (r"\|x(t)\|", r"\|x t\| [doubt]"),
        (r"f(x^\star)", r"f(x^{\star}) [guess]"),
    ],
)
def test_spellings(reading, spelled, meaning):
    assert reading(rf"\[ 1 \le {spelled} \]") == rf"1 \le {meaning}"


@pytest.mark.parametrize(
    ("spelled", "cause", "under"),
    [
        (r"1/2L", "may be (a/b) c", "L"),
        (r"1e-3", "power of ten", "e"),
        (r"10^10", "only the first digit", "^"),
        (r"\prod_{i=1}^N (a_i) c", "where this \\prod ends", r"\prod"),
        (r"\prod_{i=1}^N {a_i c}", "where this \\prod ends", r"\prod"),
        (r"\log a b", "add brackets", "b"),
        (r"\zeta^0", "may be a power or a name", r"\zeta"),
        (r"\zeta^1", "may be a power or a name", r"\zeta"),
        (r"2\color{red}{b + c}", "braces do not show", "{"),
        (r"\|x\|_Z", "subscript Z", "Z"),
        (r"|x|", "single bars", "|"),
        (r"x + a", "cannot add", "+"),
        (r"b + \foo{c}", r"macro \foo is unknown", r"\foo"),
        (r"(b + c", "never closed", "("),
        (r"\int_0^1 b", "no differential", r"\int"),
    ],
)
def test_what_has_no_single_meaning_is_unread_at_its_place(document_of, spelled, cause, under):
    (step,) = document_of(rf"\[ 1 \le {spelled} \]").steps
    place = step.unread.place
    assert cause in step.unread.cause
    assert place.source_line[place.column - 1 :][: place.width] == under


def test_numbered_iterates_are_not_powers(document_of):
    (step,) = document_of(r"\[ x^0 + x^1 = (y^0)^2 \]", context="").steps
    assert {name.name for name in step.guessed} == {"x^0", "x^1", "y^0"}


def test_sorts_are_guessed_from_use(document_of):
    text = r"\[ \|x_k - \eta \nabla f(x_k)\|^2 \le L \|A x_0\| + \|V^\pi\| \]"
    (step,) = document_of(text, context="").steps
    sorts = {name.name: str(name.sort) for name in step.guessed}
    assert [sorts[name] for name in ("x_{#1}", r"\eta", r"\nabla f", "L", "A")] == [
        *("vector", "scalar", "vector", "scalar", "matrix")
    ]
    assert r"V^\pi" in sorts
