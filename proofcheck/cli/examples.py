"""proofcheck examples."""

from pathlib import Path

import click

from proofcheck.errors import ProofcheckError
from proofcheck.files import refuse_to_overwrite, write_whole


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace files of the same names that differ.")
def command(folder: Path, force: bool) -> None:
    """Write the shipped derivations, each beside its LaTeX, into DIR."""
    from proofcheck.report.console import harmless

    package = Path(__file__).parents[1]
    # A wheel carries them inside the package, and a checkout beside it.
    home = package / "derivations" if (package / "derivations").is_dir() else package.parent / "derivations"
    files = {folder / file.name: file.read_bytes() for file in sorted(home.iterdir()) if file.suffix in (".py", ".tex")}
    try:
        kept = [path for path, content in files.items() if path.is_file() and path.read_bytes() == content]
        changed = [str(path) for path in files if path.exists() and path not in kept]
        for name in changed:
            refuse_to_overwrite(name, home.iterdir())
        if changed and not force:
            raise ProofcheckError(f"this would replace {', '.join(changed)}: name another folder, or pass --force")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ProofcheckError(f"cannot write into {folder}: {error.strerror}; name another folder") from error
    for path, content in files.items():
        if path not in kept:
            write_whole(path, content)
    click.echo("\n".join(harmless(str(path)) for path in files))
    click.echo(harmless(f"Try: proofcheck check --strict {folder / 'layer_inheritance.py'}"), err=True)
