"""The report, driven in a browser. `opened` also fails a test on any console message or request."""

import csv
import io
import tomllib

import polars as pl
import pytest

import fourfold as ff
from tests.report import studies


def shown(page):
    return int(page.inner_text("#shown-count").split()[0].replace(",", ""))


def rules_on_page(page):
    return [text.strip() for text in page.locator("#table .tabulator-cell.rule").all_inner_texts()]


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def test_sections_hold_the_summary_and_its_pictures(opened, result):
    page = opened(result)
    summary = result.summary
    assert {finding.kind for finding in summary.findings} == {"influence", "rule"}
    for finding in summary.findings:
        assert finding.text in page.inner_text("#answer")
    assert page.inner_text("body").count("not proof of cause") == 1
    assert summary.items[0].conclusion_text in page.inner_text("#knowledge")
    page.wait_for_selector("#item-0 .chart svg")
    assert page.locator("#item-0 .chart circle").count() == 6
    assert page.locator("#item-0 .chart [aria-label=bar] rect").count() == 2, "the high zone, Age(>=60)"
    assert "accounted for by Age" in page.inner_text("#hypotheses")
    assert page.get_attribute(".relations a.known", "title") == "Age raises Ill(yes)"
    assert shown(page) == summary.rules
    assert page.locator("#data .columns h3").count() == 6


def test_each_filter_agrees_with_python(opened, result):
    page, rules = opened(result), result.rules
    label = result.findings[0].label
    cases = [
        ({"status": "agreed"}, rules.filter(status="agreed")),
        ({"attribute": "Shift"}, rules.mentioning("Shift")),
        ({"finding": label}, rules.filter(finding=label)),
        ({"item": "Age raises Ill(yes)"}, rules.filter(pl.col("status") != "unexplained")),
        ({"measure": "Lift", "least": "1.5", "most": "2"}, rules.filter(pl.col("lift").is_between(1.5, 2))),
        ({"measure": "Confidence", "least": "70.01"}, rules.filter(pl.col("confidence") >= 0.7001)),
        ({"search": "NIGHT smoker"}, rules.mentioning("Smoker").filter(pl.col("rule").str.contains("night"))),
        ({"status": "agreed", "attribute": "Shift"}, rules.filter(status="agreed").mentioning("Shift")),
    ]
    for fields, expected in cases:
        for name, value in fields.items():
            field = page.locator(f"#filters [name={name}]")
            field.fill(value) if name in ("search", "least", "most") else field.select_option(label=value)
        assert 0 < shown(page) == len(expected) < len(rules), fields
        assert set(rules_on_page(page)) <= set(expected["rule"])
        page.click("#clear")
        assert shown(page) == len(rules)
    page.fill("[name=search]", "no such words")
    assert shown(page) == 0


def test_a_finding_leads_to_its_rules(opened, result):
    page = opened(result)
    page.click("#finding-0 [data-show]")
    assert shown(page) == result.findings[0].rules


def test_ticking_predicts_what_the_copied_lines_do(opened, result):
    page = opened(result)
    page.check("#hypothesis-0 .tick")
    page.check("#hypothesis-1 .tick")
    added = tomllib.loads(page.inner_text("#ticked-lines"))["knowledge"]
    assert [item["formula"] for item in added] == [each.formula for each in result.hypotheses[:2]]
    again = ff.run(result.study.replace(knowledge=[*result.study.knowledge, *added]), data=studies.table())
    before, after = (set(run.rules.filter(status="unexplained")["rule"]) for run in (result, again))
    assert after < before
    assert f"explain {len(before - after)} of the {len(before)}" in page.inner_text("#ticked-count")
    page.click("text=Show these rules")
    assert {f"{row['antecedent']} => {row['succedent']}" for row in downloaded(page)} == before - after
    page.click("text=Show what is left")
    assert shown(page) == len(after)
    page.uncheck("#hypothesis-0 .tick")
    page.uncheck("#hypothesis-1 .tick")
    assert shown(page) == len(before)


def test_the_keyboard_sorts_selects_and_explains(opened, result):
    page = opened(result)
    page.select_option("[name=status]", "agreed")
    page.press(".tabulator-col[tabulator-field=a] button", "Enter")
    page.locator(".tabulator-cell.rule button").nth(2).press("Enter")
    agreed = result.rules.filter(status="agreed").to_polars("rule")
    (rule,) = agreed.filter(rule=page.inner_text("#detail-rule")).to_dicts()
    assert rule["a"] == agreed["a"].sort(descending=True)[2]
    assert page.locator("[data-cell]").all_inner_texts() == [f"{rule[cell]:,}" for cell in "abcd"]
    assert page.locator("#mosaic rect").count() == 4
    assert rule["premise"] in page.inner_text("#detail-reasons")
    assert page.inner_text(".tabulator-row.picked .rule").strip() == rule["rule"]
    page.locator("[popovertarget=term-lift]").first.press("Enter")
    assert page.is_visible("#term-lift")


def test_the_scatter_plot_selects_and_filters(opened, result):
    page, table = opened(result), result.rules.to_polars("rule")
    page.locator("#scatter").scroll_into_view_if_needed()
    page.wait_for_selector("#scatter canvas")

    def at(a, lift):
        box = page.locator("#scatter").bounding_box()
        place = "(svg, [x, y]) => [svg.scale('x').apply(x), svg.scale('y').apply(y)]"
        x, y = page.locator("#scatter > svg").evaluate(place, [a, lift])
        return box["x"] + x, box["y"] + y

    widest = table.sort("a").row(-1, named=True)
    page.mouse.click(*at(widest["a"], widest["lift"]))
    assert page.inner_text("#detail-rule") == widest["rule"]
    page.mouse.move(*at(100, 2.2))
    page.mouse.down()
    page.mouse.move(*at(300, 1.5), steps=3)
    page.mouse.up()
    rows = downloaded(page)
    assert len(rows) == shown(page) > 0
    assert all(98 <= int(row["a"]) <= 305 and 1.48 <= float(row["lift"]) <= 2.22 for row in rows)


def test_the_download_holds_the_selection(opened, result):
    page = opened(result)
    page.select_option("[name=status]", "unexplained")
    rows = {row["antecedent"]: row for row in downloaded(page)}
    expected = result.rules.filter(status="unexplained").to_polars().to_dicts()
    assert len(rows) == len(expected)
    for rule in expected:
        row = rows[rule["antecedent"]]
        assert [int(row[cell]) for cell in "abcd"] == [rule[cell] for cell in "abcd"]
        assert float(row["lift"]) == pytest.approx(rule["lift"], rel=1e-4)
        assert row["finding"] == (rule["finding"] or "")


def test_awkward_text_stays_text(opened, awkward):
    page = opened(awkward)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for box in page.locator(".tick").all():
        box.check()
    for text in (studies.SCRIPT, studies.FORMULA, studies.MARKUP):
        assert text in page.inner_text("#data .columns")
    page.select_option("[name=attribute]", label=studies.SCRIPT)
    assert set(rules_on_page(page)) <= set(awkward.rules.mentioning(studies.SCRIPT)["rule"])
    assert "</script><img" in page.inner_text("#detail-rule")
    assert len(tomllib.loads(page.inner_text("#ticked-lines"))["knowledge"]) == len(awkward.hypotheses) > 0
    assert page.locator("img").count() == 0
    assert page.title() != "run"
    page.click("#clear")
    rows = downloaded(page)
    assert {row["antecedent"] for row in rows} == set(awkward.rules["antecedent"])
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())


def test_the_download_disarms_a_formula_in_any_column(opened, result):
    marked = result.rules.with_columns(premise=pl.lit(studies.FORMULA))
    rows = downloaded(opened(ff.Result(marked, result.summary)))
    assert {row["premise"] for row in rows} == {f"'{studies.FORMULA}"}


def test_a_large_run_says_what_the_page_holds(opened, result):
    page = opened(result, max_rules=40)
    assert shown(page) == 40
    assert f"40 most important of the {len(result.rules)} rules" in page.inner_text("#rules")
    assert "rules.parquet" in page.inner_text("#rules")


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("no_rules", "lower confidence from 0.99"),
        ("no_knowledge", "No knowledge was given"),
        ("incomplete", "stopped by max_rules"),
        ("awkward", "beyond what you knew"),
    ],
)
def test_other_runs_open_and_fit_a_phone(opened, request, run, words):
    page = opened(request.getfixturevalue(run), width=360)
    assert words in page.inner_text("#answer")
    page.wait_for_selector(".chart svg")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dark_on_screen_and_light_on_paper(opened, result):
    page = opened(result)
    paper = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    page.click("#theme")
    assert page.evaluate(paper) != light
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    assert page.is_visible("#term-lift")
    assert not page.is_visible("#filters")
