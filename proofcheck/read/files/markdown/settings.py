"""Settings as plain data, whatever language they were written in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

UNKNOWN = object()  # a value, or a set of keys, that only running code would give


class SettingsError(Exception):
    """A file of settings is not well formed. The message says where."""


def at(settings: object, *keys: str) -> object:
    """The value under some keys. It is UNKNOWN if the way there is, and None if there is none."""
    for key in keys:
        if not isinstance(settings, dict):
            return UNKNOWN if settings is UNKNOWN else None
        settings = settings.get(key, UNKNOWN if UNKNOWN in settings else None)
    return settings


def listed(value: object) -> list[object]:
    """Most settings take one item or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def pairs(settings: object) -> Iterator[tuple[object, object]]:
    """Each key with its value, at any depth. What YAML's aliases share is visited once."""
    pending, seen = [settings], set()
    while pending:
        item = pending.pop()
        if isinstance(item, dict | list) and id(item) not in seen:
            seen.add(id(item))
            own: list[tuple[object, object]] = list(item.items() if isinstance(item, dict) else enumerate(item))
            yield from own
            pending += [value for _, value in reversed(own)]


def from_yaml(text: str) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        """Tags such as MkDocs' `!ENV` and `!!python/name:` stand for values that we do not work out."""

    def unknown(*_: Any) -> object:
        return UNKNOWN

    Loader.add_multi_constructor("", unknown)
    try:
        return yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        line = f", on its line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise SettingsError(f"it is not YAML ({error.problem}{line})") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError):
        raise SettingsError("it is not YAML") from None
