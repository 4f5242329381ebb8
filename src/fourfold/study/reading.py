"""Reads a TOML file into a section, and says on which line each mistake stands."""

import os
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from fourfold.errors import StudyError
from fourfold.study.section import Key, Mistakes

Built = TypeVar("Built")

_folder = ContextVar("the folder of the file being read", default=Path())


def _locate(path: Path) -> Path:
    path = _folder.get() / os.path.expanduser(path)
    return path.parent.resolve() / path.name


Located = Annotated[Path, AfterValidator(_locate)]
"""A path made absolute, starting from the file that it stands in."""


def read_toml(path: Path, build: Callable[..., Built]) -> Built:
    """What `build` makes of a file's keys."""
    if (path / "study.toml").is_file():
        raise StudyError(f"{path} is a folder. Did you mean {path / 'study.toml'}?")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise StudyError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise StudyError(f"{path} is not a TOML file in UTF-8.") from None
    return parse_toml(text, path, build)


def parse_toml(text: str, path: Path, build: Callable[..., Built]) -> Built:
    try:
        keys = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise StudyError(f"{path} is not valid TOML: {error}.{_offending_line(text, str(error))}") from None
    outer = _folder.set(path.parent)
    try:
        return build(**keys)
    except Mistakes as mistakes:
        raise StudyError(mistakes.listed(lambda key: _place(path, text.split("\n"), keys, key))) from None
    finally:
        _folder.reset(outer)


def _offending_line(text: str, message: str) -> str:
    if not (place := re.search(r"at line (\d+)", message)):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()
    if "\\" in line:
        mend = "Write a path with / or in 'single quotes'."
    else:
        mend = 'Write key = value, once for each key. Text, and a key with spaces, go in "quotes".'
    return f"\n  {line[:200]}\n{mend}"


def _place(path: Path, lines: list[str], keys: dict[str, Any], key: Key) -> str:
    """A key stands on the first line that brings it into the file; a missing one is placed at its parent."""
    depth = _depth(keys, key)
    line = bisect_left(range(len(lines)), depth, key=lambda end: _depth(_keys_up_to(lines, end), key))
    return f"{path}, line {line}: " if depth else f"{path}: "


def _keys_up_to(lines: list[str], first_end: int) -> dict[str, Any]:
    for end in range(first_end, len(lines)):  # A value may run over several lines.
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads("\n".join(lines[:end]))
    return tomllib.loads("\n".join(lines))


def _depth(value: Any, key: Key) -> int:
    """How many steps of the key exist."""
    for depth, step in enumerate(key):
        if isinstance(value, dict) and step == 0:  # One table given in place of a list of them.
            continue
        try:
            value = value[step]
        except (LookupError, TypeError):
            return depth
    return len(key)
