import json
import shlex
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import fourfold as ff
from fourfold.cli.app import invoke
from fourfold.miner import mining


@pytest.fixture
def fourfold(clinic, capsys):
    def run(line, code=0):
        assert invoke(shlex.split(line)) == code, capsys.readouterr().err
        return capsys.readouterr()

    return run


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "fourfold", "discover", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--target" in done.stdout
    assert "cyclopts" in imported
    assert not imported & {"numba", "numpy", "polars", "pydantic"}


def test_from_a_table_to_validated_findings(fourfold):
    order = "--order 'Smoking=never, former,daily'"
    assert "Smoking" in fourfold(f"discover clinic.csv --target 'Stroke(yes)' --exclude Age {order}").out
    first = ff.load("fourfold-clinic")
    assert first.study.attributes["Smoking"].order == ["never", "former", "daily"]
    assert "Age" not in first.rules.attributes
    fourfold("run fourfold-clinic/study.toml --out again --threads 1")
    assert ff.load("again").rules == first.rules
    assert "1 of 1 finding held" in fourfold("validate again clinic.csv --export held.csv").out
    assert pl.read_csv("held.csv")["held"].all()


def test_questions_about_a_run(fourfold):
    fourfold("run study.toml --known 'Smoking raises Stroke' --known 'Region affects Stroke' --out run")
    assert len(ff.load("run").summary.items) == 3
    assert "Status: atomic" in fourfold("why run 'BMI(>=30) => Diabetes(yes)'").out
    fourfold("export run rules.csv")
    assert len(pl.read_csv("rules.csv")) == ff.load("run").summary.rules


def test_questions_about_a_study(fourfold):
    assert "Yes" in fourfold("follows study.toml 'BMI(>=30) => Stroke' 'BMI(>=30) => Stroke | Diabetes'").out
    assert "No" in fourfold("follows study.toml 'BMI(>=30) => Stroke' 'Stroke => BMI(>=30)'", code=1).out
    assert "BMI(>=30) => Diabetes(yes)" in fourfold("consequences study.toml 'BMI raises Diabetes'").out
    Path("rules.txt").write_text("BMI(>=30) & Region(north) => Diabetes(yes)\n")
    assert "agreed" in fourfold("filter study.toml rules.txt").out


def test_reading_options(fourfold):
    Path("odd.txt").write_bytes("Město|Dávka\nPlzeň|1,5\nBrno|-99\nCheb|2,5\n".encode("cp1250"))
    shown = fourfold("describe odd.txt --encoding cp1250 --separator '|' --decimal , --na -99 --na Brno").out
    assert "Plzeň" in shown
    assert "1.5" in shown
    assert "99 (" not in shown
    assert "Brno (" not in shown


def test_a_run_stopped_by_a_limit_is_saved_and_exits_3(fourfold):
    ff.Study.load("study.toml").replace(max_rules=3).save("small.toml")
    assert "incomplete" in fourfold("run small.toml --out run", code=3).out.lower()
    assert json.loads(Path("run/summary.json").read_text("utf-8"))["complete"] is False


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rnu study.toml", 'Did you mean "run"'),
        ("run", "fourfold run --help"),
        ("run study.toml --threads many", "many"),
        ("run absent.toml", "Cannot read absent.toml"),
        ("run clinic.csv", "not valid TOML"),
        ("run study.toml --data absent.csv", "absent.csv"),
        ("run study.toml --known 'BMI rises Diabetes'", "Did you mean 'raises'"),
        ("run study.toml --known 'BMX raises Diabetes'", "Did you mean 'BMI'"),
        ("run study.toml --known 'BMI raises Stroke(yse)'", "Did you mean 'yes'"),
        ("run study.toml --known '\x1b[2J rises'", "raises"),
        ("run study.toml --out clinic.csv", "Cannot save"),
        ("discover clinic.csv --target Diabetis", "Did you mean 'Diabetes'"),
        ("describe clinic.csv --order Smoking", "Size=small,medium,large"),
        ("why . 'BMI(>=30) => Diabetes'", "not a saved run"),
        ("follows study.toml 'BMI(>=31) => Stroke' '=> Stroke'", "22, 26, 30"),
        ("export absent rules.xls", "Did you mean '.xlsx'"),
        ("export absent clinic.csv", "is no export of rules"),
        ("run .", "Did you mean study.toml"),
        ("run study.toml --na BMX=0", "Did you mean 'BMI'"),
        ("run study.toml --where 'BMI > 20 & Age < 50'", "Write AND"),
        ("filter study.toml absent.txt", "Cannot read absent.txt"),
    ],
)
def test_bad_input_exits_2_before_any_search(fourfold, monkeypatch, line, message):
    monkeypatch.delattr(mining, "mine")
    printed = fourfold(line, code=2)
    assert message in printed.err
    assert "\x1b" not in printed.err
    assert not printed.out
    assert not list(Path().glob("fourfold-*"))


def test_an_interruption_exits_130(fourfold, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(mining, "mine", interrupt)
    assert fourfold("run study.toml", code=130).err == "Interrupted.\n"


def test_the_demo_fits_a_screen_and_credits_its_data(fourfold):
    shown = fourfold("demo").out
    assert "CDC/NCHS" in shown
    assert len(shown.splitlines()) <= 50
    assert ff.load("fourfold-demo").findings
