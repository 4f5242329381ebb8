"""The numbers behind the page's pictures, so that its scripts only have to draw."""

from math import sqrt
from typing import Any

from fourfold.findings.summary import Finding
from fourfold.formats import to_digits
from fourfold.knowledge.models import Profile, Step
from fourfold.report.summary import Summary

Chart = dict[str, Any]

_Z = 1.96


def raw(profile: Profile, summary: Summary) -> Chart:
    """The effect's rate in each category of the cause."""
    return _chart(profile.cause, profile.effect, [_point(step) for step in profile.steps], summary)


def raw_and_adjusted(profile: Profile, summary: Summary) -> list[Chart]:
    """The rates as they are and, on the same scale, with all else that is known or found taken out."""
    steps, charts = profile.steps, [raw(profile, summary)]
    if (summary.items or summary.findings) and (expected := sum(step.expected or 0 for step in steps)):
        overall = expected / sum(step.rows for step in steps)
        points = [_point(step, overall * step.rows / step.expected if step.expected else 0) for step in steps]
        charts.append(_chart(profile.cause, profile.effect, points, summary))
    return [chart | {"top": max(each["top"] for each in charts)} for chart in charts]


def influence(finding: Finding, summary: Summary) -> Chart:
    """Observed and expected rates in each category of a finding's attribute."""
    points = [
        _point(Step(category=level.category, rows=level.rows, hits=level.observed))
        | {"expected": level.expected / level.rows if level.rows else None}
        for level in finding.levels
    ]
    return _chart(finding.attributes[0], finding.succedent, points, summary)


def percent(part: float, whole: float) -> str:
    """A length for a bar."""
    return f"{100 * part / whole if whole else 0:.2f}%"


def _chart(cause: str, effect: str, points: list[Chart], summary: Summary) -> Chart:
    top = max((point.get(key) or 0 for point in points for key in ("high", "expected")), default=0)
    ordered = len(points) == 2 or any(column.ordinal for column in summary.columns if column.name == cause)
    return {"cause": cause, "effect": effect, "points": points, "top": top or 1, "ordered": ordered}


def _point(step: Step, scale: float = 1) -> Chart:
    """A category's rate with Wilson's 95% interval."""
    point = {"category": step.category, "rows": step.rows, "hits": step.hits, "zone": step.zone}
    if not step.rows or not scale:
        return point
    middle = (step.hits + _Z**2 / 2) / (step.rows + _Z**2)
    half = _Z * sqrt(step.hits * (step.rows - step.hits) / step.rows + _Z**2 / 4) / (step.rows + _Z**2)
    rates = {"rate": step.hits / step.rows, "low": middle - half, "high": middle + half}
    return point | {name: to_digits(min(rate * scale, 1), 5) for name, rate in rates.items()}
