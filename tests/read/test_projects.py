import os
import re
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
    document = read_document(main)
    assert (described(document), document.incomplete) == ("unread", True)
    assert "--include-root" in document.notes[0]
    assert described(read_document(main, include_root="other")) == "1 = 1"


def test_a_link_does_not_lead_out_of_the_project(write):
    main = write("paper/main.tex", r"\input{macros}")
    Path("paper/macros.tex").symlink_to(Path(write("other/macros.tex", "")).resolve())
    document = read_document(main)
    assert "outside the project" in document.notes[0]
    assert document.sources == (main,)


def test_a_cycle_is_spelled_out(write):
    write("b.tex", r"\input{a}")
    with pytest.raises(ProofcheckError, match=r"a\.tex -> b\.tex -> a\.tex"):
        read_document(write("a.tex", r"\input{b}"))


@pytest.mark.parametrize(
    "line",
    [r"\input{gone}", r"\begin{document} \include{gone}", r"\import{ch/}{gone}", "% !TeX root = gone.tex"],
)
def test_a_missing_file_is_a_note_and_the_rest_is_read(write, described, line):
    document = read_document(write("a.tex", line + "\n\\[ 1 = 1 \\]"))
    assert (described(document), document.incomplete) == ("1 = 1", True)
    assert re.search("gone.* was not found.*macros.*directives", document.notes[0])


def test_a_file_that_may_be_absent_costs_nothing(write):
    document = read_document(write("a.tex", r"\InputIfFileExists{local}{}{} \input glyphtounicode \usepackage{bm}"))
    assert (document.notes, document.incomplete) == ((), False)


@pytest.mark.parametrize(
    ("main", "one", "found"),
    [
        (r"\import{ch/}{one}", r"\input{b}", "ch/b.tex"),
        (r"\subimport*{ch}{one}", r"\subimport{parts/}{b}", "ch/parts/b.tex"),
        (r"\inputfrom{ch/}{one}", r"\import{parts/}{b}", "parts/b.tex"),
        (r"\subincludefrom{ch/}{one}", r"\input{parts/b}", "ch/parts/b.tex"),
        (r"\subfile{ch/one}", r"\begin{document} \input{b} \end{document}", "ch/b.tex"),
        (r"\subfile{ch/one}", r"\subfile{ch/parts/b}", "ch/parts/b.tex"),
        (r"\import{ch/}{one} \input{b}", "", "b.tex"),
        (r"\input{ch/one}", r"\input b ", "b.tex"),
        (r"\def\input@path{{none/}{ch/}} \input{one}", r"\input{parts/b}", "parts/b.tex"),
        (r"\def\folder{ch/parts} \input{\folder/b}", "", "ch/parts/b.tex"),
    ],
)
def test_a_file_is_looked_for_where_tex_looks(write, main, one, found):
    for folder in ("", "ch/", "parts/", "ch/parts/"):
        write(f"{folder}b.tex", r"\[ 1 = 1 \]")
    write("ch/one.tex", one)
    assert [step.place.file for step in read_document(write("main.tex", main)).steps] == [found]
    assert found not in documents_in(".")


def test_a_subfile_is_a_group_whose_preamble_counts_only_alone(write, described):
    start = r"\documentclass{book} \def\c{1} \def\d{1} \begin{document}"
    main = write("main.tex", start + r"\subfile{one} \[ \c = \d \] \end{document}")
    one = write("one.tex", r"\documentclass[main]{subfiles} \def\c{2} \begin{document} \def\d{3} \[ \c = \d \]")
    assert described(read_document(main)) == "1 = 3; 1 = 1"
    assert described(read_document(one)) == "2 = 3"


def test_a_chapter_finds_the_root_that_includes_it(write, described):
    write(".git/HEAD", "")
    write("other.tex", r"\documentclass{book} \def\c{3} \input{none}")
    main = r"\documentclass{book} \def\c{2} \begin{document} \[ 0 = 0 \] \include{ch/one} \end{document}"
    write("main.tex", main)
    chapter = write("ch/one.tex", r"\[ \c = 2 \]")
    assert described(read_document(chapter)) == "2 = 2"
    write("second.tex", main)
    document = read_document(chapter)
    assert (described(document), document.incomplete) == ("unread", True)
    assert "main.tex and of second.tex" in document.notes[0]


def test_a_quarto_include_may_start_from_the_project(write):
    write("_quarto.yml", "")
    part = write("parts/_b.qmd", "$$ 1 = 1 $$")
    (step,) = read_document(write("ch/one.qmd", "{{< include /parts/_b.qmd >}}")).steps
    assert step.place.file == part


def test_a_folder_holds_every_format_and_each_part_once(write):
    documents = [write(f"d/{name}", r"\input{part}") for name in ("MAIN.TEX", "a.Rmd", "b.markdown", "c.ltx")]
    write("d/part.tex", "")
    documents += [write("d/quoted.tex", ""), write("d/quotes.tex", r"\verb|\input{quoted}|")]
    assert documents_in("d") == documents


def test_an_unreadable_folder_is_an_error(write, monkeypatch):
    def scandir(path, listed=os.scandir):
        if path.endswith("sub"):
            raise PermissionError(13, "Permission denied", path)
        return listed(path)

    write("d/sub/wrong.tex", "")
    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(ProofcheckError, match="cannot read the folder d/sub: permission denied"):
        documents_in("d")


def test_a_byte_of_another_encoding_in_a_package_spoils_only_its_own_macro(write, described):
    main = write("d.tex", r"\usepackage{conf} \[ \one = 1 \] \[ \micro = 1 \]")
    Path("conf.sty").write_bytes(b"% J\xf6rg\n\\def\\one{1} \\def\\micro{1\xb5}")
    assert described(read_document(main)) == "1 = 1; unread"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(tmp_path, encoding):
    (tmp_path / "d.tex").write_text("café", encoding)
    with pytest.raises(ProofcheckError, match="as UTF-8"):
        read_document(str(tmp_path / "d.tex"))
