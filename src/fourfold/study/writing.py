"""Lays a study out as TOML that is pleasant to edit: a line for each attribute and each literal."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

_SECTIONS = ("attributes", "antecedent", "succedent", "condition", "quantifier", "knowledge", "findings")


def keys_of(section: BaseModel) -> dict[str, Any]:
    return section.model_dump(by_alias=True, exclude_defaults=True)


def to_toml(keys: dict[str, Any]) -> str:
    blocks = ["\n".join(_lines({key: value for key, value in keys.items() if key not in _SECTIONS}))]
    for name in filter(keys.get, _SECTIONS):
        is_list = isinstance(keys[name], list)
        for table in keys[name] if is_list else [keys[name]]:
            blocks.append("\n".join([f"[[{name}]]" if is_list else f"[{name}]", *_lines(table, is_list)]))
    return "\n\n".join(filter(None, blocks)) + "\n"


def path_from(folder: Path, path: Path) -> str:
    """Relative where the two share a folder below the root, so that they can be moved together."""
    folder, path = folder.resolve(), path.absolute()
    is_near = folder.parts[:2] == path.parts[:2]
    return (Path(os.path.relpath(path, folder)) if is_near else path).as_posix()


def dotted(key: Iterable[str | int]) -> str:
    """A nested key as TOML writes it. Items of a list count from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{_key(step)}" for step in key)
    return "".join(steps).removeprefix(".")


def _lines(table: dict[str, Any], spread_literals: bool = False) -> Iterator[str]:
    for key, value in table.items():
        if spread_literals and key == "literals":
            yield from (f"literals.{line}" for line in _lines(value))
        else:
            yield f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    match value:
        case (1, 1) if isinstance(value, tuple):  # The commonest length.
            return "1"
        case list() | tuple():
            return f"[{', '.join(map(_value, value))}]"
        case dict():
            return f"{{ {', '.join(_lines(value))} }}" if value else "{}"
        case str() | bool():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value)
