"""The numbers and sentences that the terminal, the notebook and the page all use."""

from collections.abc import Iterable
from math import isinf

from fourfold.knowledge.models import Conclusion, Hypothesis, ItemSummary
from fourfold.matrix.profile import Column
from fourfold.report.summary import Summary

FINDINGS_SHOWN = 20
CATEGORIES_SHOWN = 15
TABLE_3 = ("What you knew", "In the data", "Rules explained", "Others", "Conclusion")

_VERDICTS = {
    None: "not tested",
    "known": "known already",
    "reversed": "the other way, once adjusted",
    "restates": "restates the effect",
    "too small": "too small to matter",
    "not significant": "could be chance",
}
_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def roughly(count: int) -> str:
    """A count that may have hundreds of digits."""
    if count >= 10**15:
        digits = str(count)
        return f"{digits[0]}.{digits[1]}e{len(digits) - 1}"
    return next((f"{count / size:.1f} {name}" for size, name in _SCALES if count >= size), f"{count:,}")


def share(part: float, whole: float) -> str:
    """A percentage that says 0% and 100% only when it means them."""
    if not whole:
        return "-"
    percent = 100 * part / whole
    if 0 < percent < 1:
        return f"{percent:.1g}%" if percent >= 0.01 else "<0.01%"
    return ">99%" if 99 < percent < 100 else f"{percent:.0f}%"


def decimal(value: float | None) -> str:
    if value is None:
        return "-"
    if isinf(value):
        return "infinite"
    return (
        f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    )


def odds(ratio: float, interval: tuple[float, float]) -> str:
    return f"{decimal(ratio)} ({decimal(interval[0])} to {decimal(interval[1])})"


def headline(summary: Summary) -> str:
    """The answer in a few words."""
    found = counted(len(summary.findings), "finding") if summary.findings else "No findings"
    if not summary.complete:
        return f"{found} so far"
    if not summary.rules and not summary.findings:
        return "No true rules and no findings"
    applied = any(item.conclusion != "not applied" for item in summary.items)
    return f"{found} beyond what you knew" if applied else found


def incompleteness(summary: Summary) -> str | None:
    if summary.complete:
        return None
    return (
        f"The search was stopped by {summary.work.stopped_by}, so rules and findings may be missing and "
        "nothing can be concluded from their absence. Raise that limit, or narrow the study."
    )


def true_rules(summary: Summary) -> str:
    """How many rules were true, and how many of them the knowledge accounts for."""
    if not summary.rules:
        return f"No rule is true. {summary.hint}" if summary.complete else "No true rule was reached."
    if not summary.complete:
        found = f"{counted(summary.rules, 'true rule')} had been found when the search stopped."
    elif summary.kept:
        found = f"{counted(summary.rules, 'true rule is', 'true rules are')} kept: {summary.kept}."
    else:
        found = f"{counted(summary.rules, 'rule is', 'rules are')} true in the data."
    if not summary.items:
        return f"{found} No knowledge was given, so none is set aside."
    if not summary.explained:
        return f"{found} None follows from what you knew."
    verb = "follows" if summary.explained == 1 else "follow"
    return f"{found} {summary.explained:,} ({share(summary.explained, summary.rules)}) {verb} from what you knew."


def search(summary: Summary) -> str:
    """The size of the search and the work done."""
    work = summary.work
    verb = "Searched" if summary.complete else "Searched part of"
    return (
        f"{verb} {roughly(summary.relevant)} possible rule{'s' * (summary.relevant != 1)} "
        f"in {max(work.seconds, 0.01):.2f} s; {roughly(work.verified)} had to be counted."
    )


def no_findings(summary: Summary) -> str:
    if not summary.complete:
        return "Nothing stands out in the part that was searched."
    beyond = "what you knew and chance" if summary.items else "chance"
    return f"Nothing that was tested stands out by more than {beyond} would explain."


def borne_out(item: ItemSummary) -> str:
    if item.conclusion == "not applied":
        return "not applied"
    return {True: "borne out", False: "not borne out", None: "too weak to tell"}[item.borne_out]


def verdict(hypothesis: Hypothesis) -> str:
    if hypothesis.accounted_for_by:
        return f"accounted for by {listed(hypothesis.accounted_for_by)}"
    return _VERDICTS.get(hypothesis.verdict, str(hypothesis.verdict))


def data(summary: Summary) -> str:
    rows = counted(summary.rows, "row")
    return f"{rows} of {summary.source}" if summary.source else rows


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def marked(item: ItemSummary) -> str:
    """The rules that go against an item, if there are any."""
    kinds = [(item.contradictions, "rule contradicts it", "rules contradict it")]
    kinds += [(item.exceptions, "rule is an exception", "rules are exceptions")]
    return listed([counted(*kind) for kind in kinds if kind[0]])


def table_3(item: ItemSummary) -> list[str]:
    """An item's row under `TABLE_3`, after Table 3 of the 2013 paper."""
    counts = [f"{count:,}" if item.profile else "" for count in (item.consequences, item.outside)]
    return [item.formula, borne_out(item), *counts, conclusion(item.conclusion)]


def conclusion(name: Conclusion) -> str:
    return "more to read" if name == "some left" else name


def table_4(hypothesis: Hypothesis, complete: bool) -> str:
    """A hypothesis's counts, after Table 4 of the 2013 paper."""
    if not hypothesis.inside:
        return "The rules did not suggest it. It is listed because the two are plainly related."
    linking = counted(hypothesis.inside + hypothesis.outside, "true rule")
    counts = (
        f"Of {linking} from {hypothesis.cause} to {hypothesis.effect}, {hypothesis.inside:,} would follow "
        f"from it and {hypothesis.outside:,} would not"
    )
    strength = f": {'an' if hypothesis.indicated else 'no'} indication, by count alone" if complete else ""
    test = (
        ""
        if hypothesis.p_value is None
        else f" The test gives an adjusted p of {p_value(hypothesis.p_value)}."
    )
    return f"{counts}{strength}. It would explain {hypothesis.new:,} that are now unexplained.{test}"


def is_new(hypothesis: Hypothesis) -> bool:
    return hypothesis.verdict == "new"


def p_value(p: float) -> str:
    return "<1e-99" if p < 1e-99 else f"{p:.1e}" if p < 0.001 else f"{p:.2g}"


def kind(column: Column) -> str:
    if column.definition.cuts:
        return f"{column.kind}, binned"
    return f"{column.kind}, ordered" if column.ordinal and column.kind == "text" else column.kind


def tally(names: Iterable[str], rows: Iterable[int], most: int | None = CATEGORIES_SHOWN) -> str:
    """Categories, each with its rows in brackets."""
    entries = [f"{name} ({count:,})" for name, count in zip(names, rows, strict=True)]
    shown = entries[:most]
    return ", ".join(shown) + (f" and {len(entries) - len(shown):,} more" if shown != entries else "")
