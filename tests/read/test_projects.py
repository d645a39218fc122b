from pathlib import Path

import pytest

from proofcheck.errors import ProofcheckError
from proofcheck.read import documents_in, read_document


@pytest.fixture
def thesis(write):
    write("thesis/style.sty", r"\RequirePackage{mathtools} \DeclarePairedDelimiter\norm\lVert\rVert")
    write("thesis/parts/macros.tex", r"\newcommand{\half}{\frac12}")
    write("thesis/parts/one.tex", "% !TeX root = ../main.tex\n\\[ \\half \\norm{x} \\le \\norm{x} \\]")
    return write(
        "thesis/main.tex",
        r"""
        \documentclass{book} \usepackage{amsmath,style} \input{parts/macros}
        % pc: vector x
        \begin{document} \[ x = x \] \include{parts/one} \end{document}
        """,
    )


def test_steps_of_an_included_file_point_into_it(thesis):
    steps = read_document(thesis).steps
    assert [(step.place.file, step.place.line) for step in steps] == [(thesis, 3), ("thesis/parts/one.tex", 2)]


def test_a_chapter_takes_macros_and_directives_from_its_root(thesis, described):
    assert described(read_document("thesis/parts/one.tex")) == r"\frac{1}{2} \|x\| \le \|x\|"


def test_a_folder_leaves_out_the_files_that_are_included(thesis):
    assert documents_in("thesis") == [thesis]


def test_macros_and_directives_may_come_from_named_files(write, described):
    files = (
        write("d.md", r"$$\n{x} \ge 0$$"),
        write("c.pc", "# sorts\nvector x # one"),
        write("m.tex", r"\def\n#1{\|#1\|}"),
    )
    assert described(read_document(files[0], context_file=files[1], macros=[files[2]])) == r"\|x\| \ge 0"


def test_an_include_outside_the_project_needs_leave(write, described):
    write("other/macros.tex", r"\def\one{1}")
    main = write("paper/main.tex", r"\input{../other/macros} \[ \one = 1 \]")
    with pytest.raises(ProofcheckError, match="--include-root"):
        read_document(main)
    assert described(read_document(main, include_root="other")) == "1 = 1"


def test_a_link_does_not_lead_out_of_the_project(write):
    main = write("paper/main.tex", r"\input{macros}")
    Path("paper/macros.tex").symlink_to(Path(write("other/macros.tex", "")).resolve())
    with pytest.raises(ProofcheckError, match="outside the project"):
        read_document(main)


def test_a_cycle_is_spelled_out(write):
    write("b.tex", r"\input{a}")
    with pytest.raises(ProofcheckError, match=r"a\.tex -> b\.tex -> a\.tex"):
        read_document(write("a.tex", r"\input{b}"))


def test_a_missing_macro_file_is_a_note_and_a_missing_chapter_an_error(write):
    assert "gone was not found" in read_document(write("a.tex", r"\input{gone} \[ 1 = 1 \]")).notes[0]
    with pytest.raises(ProofcheckError, match="gone does not exist"):
        read_document(write("b.tex", r"\begin{document} \input{gone} \end{document}"))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(tmp_path, encoding):
    (tmp_path / "d.tex").write_text("café", encoding)
    with pytest.raises(ProofcheckError, match="as UTF-8"):
        read_document(str(tmp_path / "d.tex"))
