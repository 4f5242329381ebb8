"""The numbers behind the page's pictures, so that its scripts only have to draw."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

from fourfold.findings.summary import Finding
from fourfold.knowledge.models import Profile, Step

Chart = dict[str, Any]

_Z = 1.96


def raw(profile: Profile) -> Chart:
    """The effect's rate in each category of the cause."""
    return _chart(profile, [_point(step) for step in profile.steps])


def raw_and_adjusted(profile: Profile) -> list[Chart]:
    """The rates as they are and, on the same scale, with what is known taken out of them."""
    charts = [raw(profile)]
    if any(step.expected for step in profile.steps):
        overall = sum(step.hits for step in profile.steps) / sum(step.rows for step in profile.steps)
        scales = [overall * step.rows / step.expected if step.expected else 0 for step in profile.steps]
        charts.append(_chart(profile, list(map(_point, profile.steps, scales))))
    return [chart | {"top": max(each["top"] for each in charts)} for chart in charts]


def influence(finding: Finding) -> Chart:
    """Observed and expected rates in each category of a finding's attribute."""
    steps = [
        Step(category=l.category, rows=l.rows, hits=l.observed, expected=l.expected) for l in finding.levels
    ]
    points = [_point(step) | {"expected": step.expected / step.rows if step.rows else None} for step in steps]
    return _chart(Profile(cause=finding.attributes[0], effect=finding.succedent, steps=steps), points)


def percent(part: float, whole: float) -> str:
    """A length for a bar."""
    return f"{100 * part / whole if whole else 0:.2f}%"


def _chart(profile: Profile, points: Sequence[Chart]) -> Chart:
    top = max((point.get(key) or 0 for point in points for key in ("high", "expected")), default=0)
    return {"cause": profile.cause, "effect": profile.effect, "points": points, "top": top or 1}


def _point(step: Step, scale: float = 1) -> Chart:
    """A category's rate with Wilson's 95% interval."""
    point = {"category": step.category, "rows": step.rows, "hits": step.hits, "zone": step.zone}
    if not step.rows or not scale:
        return point
    middle = (step.hits + _Z**2 / 2) / (step.rows + _Z**2)
    half = _Z * sqrt(step.hits * (step.rows - step.hits) / step.rows + _Z**2 / 4) / (step.rows + _Z**2)
    rates = {"rate": step.hits / step.rows, "low": middle - half, "high": middle + half}
    return point | {name: round(min(rate * scale, 1), 5) for name, rate in rates.items()}
