"""A run's summary in the terminal: the answer first, then what was known, then the search."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from fourfold.findings.summary import CAUTION, Finding
from fourfold.formats import counted, listed
from fourfold.knowledge.models import ItemSummary
from fourfold.report import wording
from fourfold.report.summary import Summary
from fourfold.report.terminal import Grid, listing, paragraphs, text

_LOOKALIKES_SHOWN = 3
_NOTES_SHOWN = 8


def run_view(summary: Summary, folder: Path | None = None) -> Group:
    """`folder` is where the run was saved, if it was."""
    return paragraphs(_answer(summary), [*_rules(summary), *items_view(summary.items)], _end(summary, folder))


def _answer(summary: Summary) -> Iterator[RenderableType]:
    if warning := wording.incompleteness(summary):
        yield text(f"INCOMPLETE. {warning}", "bold yellow")
    yield Text.assemble(text(wording.headline(summary), "bold"), text(f", in {wording.data(summary)}"))
    shown = summary.findings[: wording.FINDINGS_SHOWN]
    if shown:
        yield listing((f"{number}.", _sentence(finding)) for number, finding in enumerate(shown, start=1))
    elif summary.rules:
        yield text(wording.no_findings(summary))
    if more := len(summary.findings) - len(shown):
        yield text(f"The other {more:,} are in the report and in summary.json.")
    yield from _lookalikes(summary)
    if small_print := [*summary.finding_notes, *([CAUTION] if shown else [])]:
        yield text(" ".join(small_print), "dim")


def _sentence(finding: Finding) -> Text:
    sentence = text(finding.text)
    for name in finding.attributes:
        if (start := sentence.plain.find(name)) >= 0:
            sentence.stylize("bold", start, start + len(name))
    return sentence


def _lookalikes(summary: Summary) -> Iterator[RenderableType]:
    """Hypotheses that a reader would expect among the findings, and why they are not there."""
    yield from map(text, dict.fromkeys(h.verdict_text for h in summary.hypotheses if h.verdict == "restates"))
    found = {
        name for finding in summary.findings if finding.kind == "influence" for name in finding.attributes
    }
    proxies = {h.cause: h.accounted_for_by for h in summary.hypotheses if h.accounted_for_by}
    proxies = {name: via for name, via in proxies.items() if name not in found}
    if proxies:
        shown = [f"{name} (via {listed(via)})" for name, via in proxies.items()][:_LOOKALIKES_SHOWN]
        more = [f"{len(proxies) - len(shown)} more"] if len(proxies) > len(shown) else []
        yield text(f"Linked only through something else: {listed(shown + more)}.")


def _rules(summary: Summary) -> Iterator[RenderableType]:
    yield text(wording.true_rules(summary))
    yield text(f"A rule (if this, then that) is true with {listed(summary.thresholds)}.")


def items_view(items: Sequence[ItemSummary]) -> Iterator[RenderableType]:
    """Table 3 of the 2013 paper, with each item's conclusion."""
    if not items:
        return
    yield Grid(wording.TABLE_3, [wording.table_3(item) for item in items], "<<>><")
    for item in items:
        if item.conclusion == "suspicious":
            yield text(f"{item.formula}: {item.conclusion_text}", "yellow")
        if marked := wording.marked(item):
            yield text(f"{item.formula}: {marked}.")


def _end(summary: Summary, folder: Path | None) -> Iterator[RenderableType]:
    yield from (text(note, "dim") for note in summary.notes[:_NOTES_SHOWN])
    if more := len(summary.notes[_NOTES_SHOWN:]):
        yield text(f"The report lists {counted(more, 'more automatic choice')}.", "dim")
    yield text(wording.search(summary), "dim")
    if folder:
        yield Text.assemble(
            "Open ", text(str(folder / "report.html"), "bold"), " for pictures and all rules."
        )
