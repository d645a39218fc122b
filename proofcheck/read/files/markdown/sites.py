"""Where Quarto, MyST, Jupyter Book, Sphinx and MkDocs keep the macros of a page."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from proofcheck.errors import Place
from proofcheck.read.files.markdown.configuration import Configuration, take_definitions
from proofcheck.read.files.markdown.settings import UNKNOWN, at, from_yaml, listed, pairs
from proofcheck.read.files.project import PROJECT_MARKS, Project
from proofcheck.read.source import Source

_QUARTO = ("_quarto.yml", "_quarto.yaml", "_output.yml")
_MKDOCS = ("mkdocs.yml", "mkdocs.yaml")
_FILES = (*_QUARTO, *_MKDOCS, "myst.yml", "_config.yml", "conf.py")
_HEADER_FILES = ("include-in-header", "include-before-body", "include-after-body", "in_header", "before_body")
_MATHJAX = ("mathjax_config", "mathjax2_config", "mathjax3_config", "mathjax4_config")


@dataclass
class Site:
    myst: bool = False  # its pages are MyST, in which % starts a comment
    snippet_folders: list[Path] = field(default_factory=list)


def read_site(configuration: Configuration) -> Site:
    """Take in the configuration nearest above the document. Macros from --macros keep their meaning."""
    site, project = Site(), configuration.scanner.project
    root = _root(project) if project else None
    if project is None or root is None:
        return site
    given = dict(configuration.scanner.macros.table)
    if not project.is_inside(root):
        project.folders[0] = root
    page = project.base.resolve()
    for name in _FILES:
        if not _configures(root, name):
            continue
        if name in _QUARTO:
            _quarto(configuration, root / name)
        elif name in _MKDOCS:
            _mkdocs(configuration, root / name, page, site)
        elif name == "myst.yml":
            site.myst = True
            _myst(configuration, root / name)
        else:
            site.myst |= _sphinx(configuration, root / name)
    for folder in (page, *page.parents):
        if folder.is_relative_to(root) and os.path.isfile(folder / "_metadata.yml"):
            _quarto(configuration, folder / "_metadata.yml")
    configuration.scanner.macros.table.update(given)
    return site


def read_front_matter(configuration: Configuration, source: Source, start: int, end: int) -> None:
    text, place = source.text[start:end].replace("\u00a0", " "), source.place(start, start)
    if not re.search(r"\\|^(?:math|macros|metadata-files) *:|include|in_header|before_body", text, re.MULTILINE):
        return
    is_yaml = source.text.lstrip().startswith("---")
    settings = configuration.parse(text, from_yaml, place) if is_yaml else None
    if settings is None:
        take_definitions(configuration.scanner, source, text, start)
        return
    for table in (at(settings, "math"), at(settings, "macros"), at(settings, "katex", "macros")):
        if isinstance(table, dict):  # for Hugo and Jekyll, `math` is a switch
            configuration.define(table, place)
    _headers(configuration, settings, Path(source.file).resolve().parent, place)


def _configures(folder: Path, name: str) -> bool:
    """Jekyll has a _config.yml too, with no table of contents beside it."""
    return os.path.isfile(folder / name) and (name != "_config.yml" or os.path.isfile(folder / "_toc.yml"))


def _root(project: Project) -> Path | None:
    """The site's folder. It lies within the project's, or becomes it where nothing else marks a project."""
    start = project.base.resolve()
    for folder in (start, *start.parents):
        if any(_configures(folder, name) for name in _FILES):
            return folder
        if any(os.path.exists(folder / mark) for mark in PROJECT_MARKS):
            break
    return None


def _yaml(configuration: Configuration, path: Path, named_at: Place | None = None) -> tuple[object, Place]:
    source = configuration.load(path, named_at)
    place = Place(source.file if source else str(path))
    return configuration.parse(source.text, from_yaml, place) if source else None, place


def _quarto(configuration: Configuration, path: Path, named_at: Place | None = None) -> None:
    settings, place = _yaml(configuration, path, named_at)
    _headers(configuration, settings, path.parent, place)


def _headers(configuration: Configuration, settings: object, folder: Path, place: Place) -> None:
    """What pandoc, Quarto and R Markdown put on the page, for any format."""
    for key, value in pairs(settings):
        for item in listed(value):
            text = item if key in ("header-includes", "macros") else at(item, "text") if key in _HEADER_FILES else None
            if isinstance(text, str):
                configuration.read_header(Source(place.file, text, place.cell))
            elif key in _HEADER_FILES:
                configuration.read_file(at(item, "file") or item, folder, place)
            elif key == "metadata-files" and isinstance(item, str):
                _quarto(configuration, folder / item, place)


def _myst(configuration: Configuration, path: Path, named_at: Place | None = None) -> None:
    """A file's own macros override those of the files that it extends."""
    settings, place = _yaml(configuration, path, named_at)
    for name in listed(at(settings, "extends")):
        _myst(configuration, path.parent / str(name), place)
    Configuration(configuration.scanner).define(at(settings, "project", "math"), place)


def _sphinx(configuration: Configuration, path: Path) -> bool:
    """Take in conf.py or Jupyter Book's _config.yml, and say whether the pages are MyST."""
    scripts = path.parent / "_static"
    if path.suffix == ".py":
        from proofcheck.read.files.markdown.sphinx import from_python

        if (source := configuration.load(path)) is None:
            return False
        place, myst = Place(source.file), bool(re.search(r"myst[_-](parser|nb)", source.text))
        settings = configuration.parse(source.text, from_python, place)
    else:
        book, place = _yaml(configuration, path)
        settings, myst = at(book, "sphinx", "config"), True
        for script in sorted(scripts.glob("**/*.js")):  # Jupyter Book puts each on every page
            configuration.read_file(script.name, script.parent, place)
    for name in _MATHJAX:
        for keys in (("tex", "macros"), ("TeX", "Macros")):
            configuration.define(at(settings, name, *keys), place)
        if any(value in ("physics", "[tex]/physics") for _, value in pairs(at(settings, name))):
            configuration.scanner.macros.load_physics()
    options = at(settings, "katex_options")
    if isinstance(options, str):
        braced = options if options.lstrip().startswith("{") else f"{{{options}\n}}"
        configuration.read_script(f"katex_options = {braced}", place)
    elif options is UNKNOWN:
        configuration.define(UNKNOWN, place)
    folders = [path.parent / name for name in listed(at(settings, "html_static_path")) if isinstance(name, str)]
    for item in listed(at(settings, "html_js_files")):
        script_name = next(iter(listed(item)), None)
        for folder in folders or [scripts]:
            if isinstance(script_name, str) and os.path.isfile(folder / script_name):
                configuration.read_file(script_name, folder, place)
    for item in listed(at(settings, "mathjax_config_path")):
        configuration.read_file(item, path.parent, place)
    return myst


def _mkdocs(configuration: Configuration, path: Path, page: Path, site: Site) -> None:
    settings, place = _yaml(configuration, path)
    if isinstance(settings, dict) and isinstance(parent := settings.get("INHERIT"), str):
        inherited, _ = _yaml(configuration, path.parent / parent, place)
        settings = inherited | settings if isinstance(inherited, dict) else settings
    docs = at(settings, "docs_dir")
    pages = path.parent / (docs if isinstance(docs, str) else "docs")
    snippets = next((value for key, value in pairs(settings) if key == "pymdownx.snippets"), None)
    folders = [path.parent / name for name in listed(at(snippets, "base_path")) if isinstance(name, str)]
    site.snippet_folders = [*folders, path.parent, pages]
    if not page.is_relative_to(os.path.realpath(pages)):
        return
    for item in listed(at(settings, "extra_javascript")):
        configuration.read_file(at(item, "path") or item, pages, place)
    theme = at(settings, "theme", "custom_dir")
    if isinstance(theme, str) and os.path.isfile(path.parent / theme / "main.html"):
        configuration.read_file("main.html", path.parent / theme, place)
