import errno
import json
import os
import shutil
from itertools import count
from pathlib import Path

import polars as pl
import pytest

import fourfold as ff
from fourfold.runs import folder, saving


def contents(path="run"):
    return {file.name: file.is_file() and file.read_bytes() for file in Path(path).iterdir()}


@pytest.fixture
def earlier(clinic):
    result = ff.run("study.toml")
    result.save("run")
    return result


@pytest.fixture
def later(clinic):
    return ff.run("study.toml", where="Age >= 50")


@pytest.mark.parametrize(
    "changes",
    [{}, {"missing": "secured"}, {"missing": "ignore"}, {"quantifier": {"base": 9999}}, {"max_rules": 3}],
    ids=["plain", "secured", "ignore", "no rules", "incomplete"],
)
def test_a_run_loads_back_equal_and_its_study_repeats_it(clinic, changes):
    result = ff.run(ff.Study.load("study.toml").replace(**changes), na="south")
    result.save("deep/run")
    loaded = ff.load("deep/run")
    assert loaded == result
    assert (loaded.study, loaded.summary) == (result.study, result.summary)
    assert ff.run("deep/run/study.toml") == result
    loaded.save("deep/copy")
    assert contents("deep/copy") == contents("deep/run")


def test_saving_again_replaces_the_run_and_nothing_else(earlier, later):
    Path("run/notes.txt").write_text("mine")
    later.save("run")
    assert ff.load("run") == later != earlier
    assert set(contents()) == {"report.html", "study.toml", "rules.parquet", "summary.json", "notes.txt"}


@pytest.mark.parametrize("name", ["report.html", "rules.parquet", "summary.json"])
def test_files_that_are_not_ours_stop_the_save(earlier, name):
    Path("other").mkdir()
    for place in ("run", "other"):
        Path(place, name).write_text("mine")
        before = contents(place)
        with pytest.raises(ff.DataError, match=f"would overwrite.*{name}"):
            earlier.save(place)
        assert contents(place) == before


def test_an_edited_study_is_kept_however_often_it_is_run(earlier):
    edited = Path("run/study.toml").read_text().replace("base = 20", "base = 40  # my choice")
    Path("run/study.toml").write_text(edited)
    assert ff.load("run").study == earlier.study
    for _ in range(2):
        ff.run("run/study.toml").save("run")
        assert Path("run/study.toml").read_text() == edited
    assert (
        ff.Study.load("run/study.as-run.toml").quantifier.base == ff.load("run").study.quantifier.base == 40
    )


def test_a_full_disk_leaves_the_earlier_run(earlier, later, monkeypatch):
    def fill_disk(rules, path):
        path.write_bytes(b"PAR1")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents()
    monkeypatch.setattr(saving, "write_parquet", fill_disk)
    with pytest.raises(ff.DataError, match="No space left"):
        later.save("run")
    assert contents() == before


def test_a_crash_at_any_move_leaves_the_earlier_run(earlier, later, monkeypatch):
    """A copy of the folder just before each move is what a crash at that moment would leave."""
    before, numbers, move = contents(), count(), os.replace

    def copy_then_move(source, target):
        shutil.copytree("run", f"crash{next(numbers)}")
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copy_then_move)
        later.save("run")
    crashes = sorted(Path().glob("crash*"))
    assert len(crashes) == 9
    for crash in crashes:
        assert ff.load(crash) == earlier
        folder.check(crash)
        assert before.items() <= contents(crash).items()
    later.save(crashes[4])
    assert contents(crashes[4]) == contents()


@pytest.mark.parametrize("place", ["run", "first run"])
def test_an_interruption_between_moves_is_undone(earlier, later, monkeypatch, place):
    Path(place).mkdir(exist_ok=True)
    before, numbers, move = contents(place), count(), os.replace

    def move_until_interrupted(source, target):
        if next(numbers) == 3:
            raise KeyboardInterrupt
        move(source, target)

    monkeypatch.setattr(os, "replace", move_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        later.save(place)
    assert contents(place) == before


def test_a_file_in_the_folders_place_is_refused(earlier):
    for place in ("clinic.csv", "clinic.csv/run"):
        with pytest.raises(ff.DataError, match="Not a directory"):
            earlier.save(place)


def test_what_is_not_a_whole_run_of_a_known_format_is_refused(earlier):
    with pytest.raises(ff.DataError, match="not a saved run"):
        ff.load(".")
    Path("run/rules.parquet").write_bytes(b"PAR1")
    with pytest.raises(ff.DataError, match="damaged"):
        ff.load("run")
    Path("run/summary.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(ff.DataError, match="format 2, by a newer fourfold"):
        ff.load("run")


def test_a_run_saved_in_format_1_loads_whole():
    folder = Path(__file__).parent / "format-1"
    result = ff.load(folder)
    assert result.rules.to_polars().equals(pl.read_parquet(folder / "rules.parquet"))
    saved = json.loads((folder / "summary.json").read_bytes())
    assert [finding.text for finding in result.findings] == [each["text"] for each in saved["findings"]] != []
    assert len(result.summary.items) == len(result.study.knowledge) == 1
    assert ff.run(folder / "study.toml", ff.nhanes()).rules["rule"].equals(result.rules["rule"])
