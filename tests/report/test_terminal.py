import io
import re
from contextlib import redirect_stdout

import pytest

import fourfold as ff
from fourfold.report import views
from fourfold.report.overview import run_view
from fourfold.report.terminal import show
from tests.report import studies


@pytest.fixture
def printed(monkeypatch):
    def print_view(view, width=200, encoding="utf-8"):
        monkeypatch.setenv("COLUMNS", str(width))
        monkeypatch.delenv("FORCE_COLOR", raising=False)
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)) as stream:
            show(view)
        return stream.buffer.getvalue().decode(encoding)

    return print_view


def squeezed(text):
    return "".join(text.split())


def test_a_run_shows_findings_table_3_and_the_work(printed, result):
    output, summary = printed(run_view(result.summary)), result.summary
    assert output.startswith("2 findings beyond what you knew, in 4,000 rows")
    assert all(squeezed(finding.text) in squeezed(output) for finding in summary.findings)
    assert squeezed(output).count("notproofofcause") == 1
    assert "Tenure (via Age)" in output
    (item,) = summary.items
    assert re.search(rf"Age raises Ill\(yes\) +borne out +{item.consequences} +{item.outside} ", output)
    assert f"Searched {summary.relevant:,} possible rules" in output


def test_at_most_twenty_findings_are_listed(printed, result):
    output = printed(run_view(result.summary.model_copy(update={"findings": result.findings[:1] * 23})))
    assert "\n20. " in output
    assert "\n21. " not in output
    assert "The other 3 are in the report" in output


def test_no_findings_is_said(printed, result):
    output = printed(run_view(result.summary.model_copy(update={"findings": []})))
    assert output.startswith("No findings beyond what you knew")


def test_an_incomplete_run_concludes_nothing(printed, incomplete):
    output = printed(run_view(incomplete.summary.model_copy(update={"findings": []})))
    assert output.startswith("INCOMPLETE")
    for words in ("No findings so far", "undecided", "Searched part of"):
        assert words in output
    assert "are true in the data" not in output


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_awkward_text_stays_text(printed, awkward, encoding):
    columns = ff.describe(studies.awkward_table()).columns
    for view in (run_view(awkward.summary), views.columns_view(columns), views.rule_view(awkward.rules)):
        output = printed(view, encoding=encoding)
        assert "\x1b" not in output
        assert "[boldred]x[/]" in squeezed(output)
        assert ":smile:" in output
    described = printed(views.columns_view(columns), encoding=encoding)
    assert r"\x1b[31m" in described
    assert ("日本" if encoding == "utf-8" else r"\u65e5\u672c") in described


@pytest.mark.parametrize("width", [20, 40, 60, 80])
def test_a_narrow_terminal_loses_nothing(printed, awkward, width):
    columns = ff.describe(studies.awkward_table()).columns
    for view in (run_view(awkward.summary), views.columns_view(columns), views.rule_view(awkward.rules)):
        narrow, wide = printed(view, width), printed(view)
        assert max(map(len, narrow.splitlines())) <= width
        assert "…" not in narrow
        assert sorted(filter(str.isdigit, narrow)) == sorted(filter(str.isdigit, wide))


def test_why_shows_the_table_and_the_reasons(printed, result):
    agreed = result.rules.filter(status="agreed")
    a, b, c, d = agreed.counts[0]
    output = printed(views.rule_view(agreed))
    assert re.search(rf"{a:,} +{b:,} +{a + b:,}\n.* {c:,} +{d:,} +{c + d:,}\n", output)
    assert "agreed consequence of “Age raises Ill(yes)”" in output


def test_follows_shows_a_counterexample(printed, result):
    def answer(conclusion):
        deduction = ff.follows(result.study, "Smoker(yes) => Ill(yes)", conclusion, data=studies.table())
        return printed(views.deduction_view(deduction))

    assert "Yes, it follows" in answer("Ill(yes) => Smoker(yes)")
    refusal = answer("Smoker(yes) & Shift(day) => Ill(yes)")
    assert "No, it does not follow" in refusal
    assert re.search(r"Rows .*Shift", refusal)


def test_validation_shows_verdicts_and_unseen_categories(printed, result):
    other = studies.table(3000)
    other[0, "Region"] = "west"
    output = printed(views.validation_view(ff.validate(result, other).summary))
    assert output.startswith("2 of 2 findings held on 3,000 rows")
    assert "Region has unseen categories, whose rows count as gaps: west (1)" in output
