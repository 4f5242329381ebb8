"""Runs the examples on each page of the manual, in order, in a folder that holds nhanes.csv.

A `python` block is executed. A `toml` block is parsed and, if its first line is `# name.toml`, written to
that file. In a `console` block, each `$ fourfold` line must exit with 0, or with N if it ends in `# exits N`,
and must print what is shown below it, apart from spacing. A line of three dots stands for any output.
"""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from fourfold.cli.app import invoke
from fourfold.runs.examples import NHANES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ fourfold (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def run_toml(code):
    tomllib.loads(code)
    if named := re.match(r"# (\S+\.toml)\n", code):
        Path(named[1]).write_text(code, encoding="utf-8")


def run_console(code, capsys):
    for line, shown in COMMAND.findall(code.replace("\\\n", "")):
        exits = re.search(r"# exits (\d+)", line)
        assert invoke(shlex.split(line, comments=True)) == (int(exits[1]) if exits else 0), line
        printed = " ".join(" ".join(capsys.readouterr()).split())
        for passage in re.split(r"(?m)^\.\.\.$", shown):
            assert " ".join(passage.split()) in printed


@each_page
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    shutil.copy(NHANES, tmp_path)
    text, namespace = page.read_text(encoding="utf-8"), {}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "python":
            lines_above = "\n" * text.count("\n", 0, block.start(2))  # So that a traceback shows the page.
            exec(compile(lines_above + code, page, "exec"), namespace)
        elif language == "toml":
            run_toml(code)
        elif language == "console":
            run_console(code, capsys)


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
