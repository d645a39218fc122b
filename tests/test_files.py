import os
from pathlib import Path

import pytest

from proofcheck.errors import ProofcheckError
from proofcheck.files import write_whole

DOCUMENT = r"\input{part} \[ 1 \le 2 \]"


@pytest.mark.parametrize("command", ["latex", "report"])
@pytest.mark.parametrize("output", ["a.tex", "./link.tex", "part.tex", "a.pc"])
def test_an_output_is_never_an_input(cli, write, command, output):
    files = {"a.tex": DOCUMENT, "part.tex": "Only prose.", "a.pc": "scalar a"}
    for name, text in files.items():
        write(name, text)
    os.symlink("a.tex", "link.tex")
    done = cli(command, "--context", "a.pc", "a.tex", "-o", output)
    assert done.exit_code == 2
    assert "choose another name" in done.stderr
    assert {name: Path(name).read_text() for name in files} == files


def test_a_failed_write_leaves_the_old_file_and_nothing_else(write, monkeypatch):
    def run_out_of_space(path, data):
        with open(path, "wb") as file:
            file.write(data[:1])
        raise OSError(28, "No space left on device")

    write("out.txt", "old")
    monkeypatch.setattr(Path, "write_bytes", run_out_of_space)
    with pytest.raises(ProofcheckError, match="No space left"):
        write_whole("out.txt", "new")
    assert os.listdir() == ["out.txt"]
    assert Path("out.txt").read_text() == "old"


def test_a_link_and_permissions_survive(write):
    os.chmod(write("out.txt", "old"), 0o640)
    os.symlink("out.txt", "link.txt")
    write_whole("link.txt", "new")
    assert Path("out.txt").read_text() == "new"
    assert os.stat("out.txt").st_mode & 0o777 == 0o640


@pytest.mark.parametrize("path", ["no/such/folder.txt", "."])
def test_a_place_that_cannot_be_written_is_named(write, path):
    with pytest.raises(ProofcheckError, match=f"cannot write {path}"):
        write_whole(path, "text")
