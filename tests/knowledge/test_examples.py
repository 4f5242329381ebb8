import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_case_study_prints_what_the_manual_shows(capsys):
    runpy.run_path(str(ROOT / "examples" / "case_study.py"), run_name="__main__")
    page = (ROOT / "docs" / "case-study.md").read_text(encoding="utf-8")
    shown = re.findall(r"^```text\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    assert capsys.readouterr().out.split() == "".join(shown).split()
