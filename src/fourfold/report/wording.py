"""The sentences that the terminal, the notebook and the page all use."""

from fourfold.formats import counted, listed, p_value, roughly, share
from fourfold.knowledge.models import Conclusion, Hypothesis, ItemSummary
from fourfold.matrix.profile import Column
from fourfold.report.summary import Summary

FINDINGS_SHOWN = 20
TABLE_3 = ("What you knew", "In the data", "Rules explained", "Others", "Conclusion")

_VERDICTS = {
    None: "not tested",
    "known": "known already",
    "reversed": "the other way, once adjusted",
    "restates": "restates the effect",
    "too small": "too small to matter",
    "not significant": "could be chance",
}


def headline(summary: Summary) -> str:
    """The answer in a few words."""
    found = counted(len(summary.findings), "finding") if summary.findings else "No findings"
    if not summary.complete:
        return f"{found} so far"
    if not summary.rules and not summary.findings:
        return "No true rules and no findings"
    applied = any(item.conclusion != "not applied" for item in summary.items)
    return f"{found} beyond what you knew" if applied else found


def data(summary: Summary) -> str:
    rows = counted(summary.rows, "row")
    return f"{rows} of {summary.source}" if summary.source else rows


def incompleteness(summary: Summary) -> str | None:
    if summary.complete:
        return None
    return (
        f"The search was stopped by {summary.work.stopped_by}, so rules and findings may be missing and "
        "nothing can be concluded from their absence. Raise that limit, or narrow the study."
    )


def no_findings(summary: Summary) -> str:
    if not summary.complete:
        return "Nothing stands out in the part that was searched."
    beyond = "what you knew and chance" if summary.items else "chance"
    return f"Nothing that was tested stands out by more than {beyond} would explain."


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
    part = f"{summary.explained:,} ({share(summary.explained, summary.rules)})"
    return f"{found} {part} {'follows' if summary.explained == 1 else 'follow'} from what you knew."


def search(summary: Summary) -> str:
    """The size of the search and the work done."""
    work = summary.work
    verb = "Searched" if summary.complete else "Searched part of"
    return (
        f"{verb} {roughly(summary.relevant)} possible rule{'s' * (summary.relevant != 1)} "
        f"in {max(work.seconds, 0.01):.2f} s; {roughly(work.verified)} had to be counted."
    )


def table_3(item: ItemSummary) -> list[str]:
    """An item's row under `TABLE_3`, after Table 3 of the 2013 paper."""
    counts = [f"{count:,}" if item.profile else "" for count in (item.consequences, item.outside)]
    return [item.formula, borne_out(item), *counts, conclusion(item.conclusion)]


def borne_out(item: ItemSummary) -> str:
    if item.conclusion == "not applied":
        return "not applied"
    return {True: "borne out", False: "not borne out", None: "too weak to tell"}[item.borne_out]


def conclusion(name: Conclusion) -> str:
    return "more to read" if name == "some left" else name


def marked(item: ItemSummary) -> str:
    """The rules that go against an item, if there are any."""
    kinds = [(item.contradictions, "rule contradicts it", "rules contradict it")]
    kinds += [(item.exceptions, "rule is an exception", "rules are exceptions")]
    return listed([counted(*kind) for kind in kinds if kind[0]])


def table_4(hypothesis: Hypothesis, complete: bool) -> str:
    """A hypothesis's counts, after Table 4 of the 2013 paper."""
    if not hypothesis.inside:
        return "The rules did not suggest it. It is listed because the two are plainly related."
    linking = counted(hypothesis.inside + hypothesis.outside, "true rule")
    counts = (
        f"Of {linking} from {hypothesis.cause} to {hypothesis.effect}, {hypothesis.inside:,} would follow "
        f"from it and {hypothesis.outside:,} would not"
    )
    if complete:
        counts += f": {'an' if hypothesis.indicated else 'no'} indication, by count alone"
    sentences = [f"{counts}.", f"It would explain {hypothesis.new:,} now unexplained."]
    if hypothesis.p_value is not None:
        sentences.append(f"The test gives an adjusted p of {p_value(hypothesis.p_value)}.")
    return " ".join(sentences)


def verdict(hypothesis: Hypothesis) -> str:
    if hypothesis.accounted_for_by:
        return f"accounted for by {listed(hypothesis.accounted_for_by)}"
    return _VERDICTS.get(hypothesis.verdict, str(hypothesis.verdict))


def kind(column: Column) -> str:
    if column.definition.cuts:
        return f"{column.kind}, binned"
    return f"{column.kind}, ordered" if column.ordinal and column.kind == "text" else column.kind
