"""What the search for findings concludes, and how it fares on new data, as plain aggregates."""

from typing import Literal

from pydantic import Field

from fourfold.knowledge.models import Aggregate, Hypothesis

CAUTION = "Findings are associations in these data, not proof of cause."


class Level(Aggregate):
    """One category of a cause."""

    category: str
    rows: int
    observed: int
    """The rows that have the succedent."""
    expected: float
    """How many would have it if this cause made no difference."""


class Finding(Aggregate):
    """An influence compares two zones of one attribute. A rule compares its rows with all others."""

    kind: Literal["influence", "rule"]
    label: str
    """Its short name, by which the `finding` column of the rules points to it."""
    text: str
    attributes: list[str]
    succedent: str
    group: str
    """The cedent that the counts are about."""
    reference: str
    """The cedent that the group is compared with. Empty for all other rows."""
    rows: int
    observed: int
    expected: float
    """The count in the group if it were like the reference, allowing for all else that was found or known."""
    odds_ratio: float
    interval: tuple[float, float]
    """The 95% interval of the odds ratio."""
    p_adjusted: float
    rules: int = 0
    """The true rules that it accounts for."""
    levels: list[Level] = Field(default_factory=list)
    """For an influence, every category of its attribute."""

    def __str__(self) -> str:
        return self.text


class Outcome(Aggregate):
    """A finding, tested again on new data."""

    finding: Finding
    verdict: Literal["held", "not confirmed", "reversed", "too few rows"]
    rows: int
    observed: int
    expected: float | None = None
    odds_ratio: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    """One-sided, in the direction first found."""


class Validation(Aggregate):
    rows: int
    rules: int
    rules_held: int
    """The saved rules that meet the quantifier on the new data too."""
    findings: list[Outcome]
    unseen: dict[str, dict[str, int]]
    """For each attribute, the rows of each category that the first data lacked. They count as gaps."""
    notes: list[str] = Field(default_factory=list)


class FindingsSummary(Aggregate):
    findings: list[Finding] = Field(default_factory=list)
    """Strongest first."""
    hypotheses: list[Hypothesis] = Field(default_factory=list)
    """4ft-Synt's hypotheses with their verdicts, and any other proxy or column that restates a succedent."""
    notes: list[str] = Field(default_factory=list)
