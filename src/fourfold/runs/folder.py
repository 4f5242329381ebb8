"""A run's folder: its files are replaced all together or not at all, and only if fourfold wrote them."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polars.exceptions import PolarsError

from fourfold.errors import DataError

SUMMARY, RULES, REPORT, STUDY = "summary.json", "rules.parquet", "report.html", "study.toml"
STUDY_AS_RUN = "study.as-run.toml"
"""Where the study goes when study.toml is the user's own."""

_FILES = (SUMMARY, RULES, REPORT, STUDY, STUDY_AS_RUN)
_SCRATCH = ".fourfold-saving-"
_EARLIER = ".fourfold-earlier"
"""Holds the earlier run's files while the new ones move in. As long as it exists, they are the run."""


def current(folder: Path, name: str) -> Path:
    """Where a file of the last whole run is, even after a crash in the middle of saving."""
    return kept if (kept := folder / _EARLIER / name).exists() else folder / name


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check(folder: Path) -> set[str]:
    """Refuse a folder in which saving would fail or destroy something. Gives the user's own files in it."""
    with explained(f"save the run in {folder}"):
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        tempfile.TemporaryFile(dir=nearest).close()
        if (folder / _EARLIER).is_dir():
            _restore(folder)
        foreign = {name for name in _FILES if os.path.lexists(folder / name)} - _written_by_us(folder)
    if in_the_way := sorted(foreign - {STUDY}):
        raise DataError(
            f"Saving in {folder} would overwrite {' and '.join(in_the_way)}, which fourfold did not write "
            "or which has changed since. Choose another folder, or move that away."
        )
    return foreign


def _written_by_us(folder: Path) -> set[str]:
    try:
        digests = dict(json.loads((folder / SUMMARY).read_bytes())["saved"]["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return set()
    present = (name for name in _FILES if (folder / name).is_file())
    return {name for name in present if name == SUMMARY or digest(folder / name) == digests.get(name)}


@contextmanager
def replacing_run(folder: Path, keep: set[str]) -> Iterator[Path]:
    """Gives a place to write files in. Only if that succeeds do they replace the earlier run's."""
    with explained(f"save the run in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for left_by_a_crash in folder.glob(f"{_SCRATCH}*"):
            shutil.rmtree(left_by_a_crash)
        with _scratch_in(folder) as scratch:
            yield scratch
            _flush(scratch)
            _swap(folder, scratch, keep)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    with explained(f"write {path}"), _scratch_in(path.parent) as scratch:
        yield scratch / path.name
        _flush(scratch)
        os.replace(scratch / path.name, path)


def _swap(folder: Path, scratch: Path, keep: set[str]) -> None:
    earlier = folder / _EARLIER
    earlier.mkdir()
    try:
        for name in (name for name in _FILES if name not in keep):
            if (folder / name).exists():
                os.replace(folder / name, earlier / name)
            else:
                (earlier / f"no {name}").touch()
            if (scratch / name).exists():
                os.replace(scratch / name, folder / name)
        os.replace(earlier, scratch / _EARLIER)
    except BaseException:
        with suppress(OSError):  # If this fails too, `current` still finds the earlier files.
            _restore(folder)
        raise


def _restore(folder: Path) -> None:
    """Undo an unfinished swap."""
    earlier = folder / _EARLIER
    for name in _FILES:
        if (earlier / name).exists():
            os.replace(earlier / name, folder / name)
        elif (earlier / f"no {name}").exists():
            (folder / name).unlink(missing_ok=True)
    shutil.rmtree(earlier)


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder.absolute()) as scratch:
        yield Path(scratch)


def _flush(scratch: Path) -> None:
    for path in scratch.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turns a failure of the disk into a message."""
    try:
        yield
    except (OSError, PolarsError) as error:
        raise DataError(f"Cannot {action}: {getattr(error, 'strerror', None) or error}.") from error
