"""What `describe`, `why`, `follows` and `validate` print."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Group, RenderableType

from fourfold.findings.summary import Outcome, Validation
from fourfold.formats import counted, decimal, odds, tally
from fourfold.knowledge.reasons import reasons
from fourfold.logic.counterexamples import Counterexample
from fourfold.logic.deduction import Deduction
from fourfold.matrix.profile import Column
from fourfold.report import wording
from fourfold.report.terminal import Grid, listing, paragraphs, text
from fourfold.rules.collection import Rules

_MEASURES = ("confidence", "lift", "support", "odds_ratio")


def columns_view(columns: Sequence[Column], notes: Sequence[str] = ()) -> Group:
    """How each column of a table was read. `notes` are the guesses about the file as a whole."""
    rows = [
        [
            c.name,
            wording.kind(c),
            f"{c.distinct:,}",
            f"{c.gaps:,}",
            tally(c.categories, c.frequencies),
        ]
        for c in columns
    ]
    size = f"{counted(columns[0].rows if columns else 0, 'row')}, {counted(len(columns), 'column')}"
    return paragraphs(
        [text(size, "bold")],
        [Grid(["Column", "Read as", "Values", "Gaps", "Categories (rows)"], rows, "<<>><")],
        map(text, [*notes, *(f"{c.name}: {'; '.join(c.notes)}." for c in columns if c.notes)]),
        [text(column.problem, "yellow") for column in columns if column.problem],
    )


def rule_view(rules: Rules, index: int = 0) -> Group:
    """One rule: its four-fold table, its measures, its status and the chain of reasons."""
    row = rules.take([index]).to_polars("rule").row(0, named=True)
    a, b, c, d = (row[cell] for cell in "abcd")
    table = [["antecedent holds", a, b, a + b], ["does not", c, d, c + d], ["total", a + c, b + d, row["n"]]]
    cells = [[label, *(f"{count:,}" for count in counts)] for label, *counts in table]
    measures = [
        f"{name.replace('_', ' ')} {decimal(row[name])}" for name in _MEASURES if row.get(name) is not None
    ]
    return paragraphs(
        [text(row["rule"], "bold")],
        [Grid(["", "succedent holds", "does not", "total"], cells, "<>>>")],
        [text(", ".join(measures)), *map(text, _surprise(row))],
        [
            text(f"Status: {row['status']}", "bold"),
            listing(("-", text(reason)) for reason in reasons(rules, index)),
            *([text(f"Its rate owes most to: {row['finding']}")] if row.get("finding") else []),
        ],
    )


def _surprise(row: dict[str, Any]) -> Iterator[str]:
    if row.get("expected") is not None:
        yield (
            f"What is known predicts {decimal(row['expected'])} rows with both sides. Observed over expected "
            f"is {decimal(row['observed_over_expected'])}, and p is {decimal(row['p_adjusted'])} after "
            "allowing for the size of the search."
        )


def deduction_view(deduction: Deduction) -> Group:
    """Whether one rule follows from another, and why."""
    answer = (
        text("Yes, it follows.", "bold green") if deduction else text("No, it does not follow.", "bold red")
    )
    return paragraphs(
        [
            listing(
                [("Premise", text(str(deduction.premise))), ("Conclusion", text(str(deduction.conclusion)))]
            )
        ],
        [answer, text(deduction.reason)],
        *(_counterexample(deduction.counterexample) if deduction.counterexample else ()),
    )


def _counterexample(example: Counterexample) -> Iterator[list[RenderableType]]:
    rows = [
        [f"{copies:,}", *("(gap)" if category is None else category for category in row)]
        for copies, row in zip(example.copies, example.rows, strict=True)
    ]
    yield [Grid(["Rows", *example.attributes], rows, ">" + "<" * len(example.attributes))]
    tables = {"premise (true)": example.premise, "conclusion (false)": example.conclusion}
    yield [
        Grid(["", *"abcd"], [[name, *(f"{n:,}" for n in table)] for name, table in tables.items()], "<>>>>")
    ]


def validation_view(validation: Validation) -> Group:
    """Which of the saved findings and rules held on new data."""
    outcomes = validation.findings
    held = sum(outcome.verdict == "held" for outcome in outcomes)
    untested = sum(outcome.verdict == "too few rows" for outcome in outcomes)
    where = f"on {counted(validation.rows, 'row')}"
    heading = f"{held} of {counted(len(outcomes), 'finding')} held {where}"
    heading += f"; {untested} could not be tested" if untested else ""
    header = ["Finding", "Verdict", "Rows", "Odds ratio", "Now (95% CI)"]
    return paragraphs(
        [text(heading if outcomes else f"There were no findings to test {where}", "bold")],
        [Grid(header, [_outcome(outcome) for outcome in outcomes], "<<>>>")] if outcomes else [],
        [text(f"{validation.rules_held:,} of {counted(validation.rules, 'saved rule')} stayed true.")],
        [text(_unseen(name, categories), "yellow") for name, categories in validation.unseen.items()],
        [text(note, "dim") for note in validation.notes],
    )


def _outcome(outcome: Outcome) -> list[str]:
    finding, ratio, interval = outcome.finding, outcome.odds_ratio, outcome.interval
    now = odds(ratio, interval) if ratio is not None and interval else "-"
    return [finding.label, outcome.verdict, f"{outcome.rows:,}", decimal(finding.odds_ratio), now]


def _unseen(attribute: str, categories: dict[str, int]) -> str:
    found = tally(categories, categories.values())
    return f"{attribute} has unseen categories, whose rows count as gaps: {found}."
