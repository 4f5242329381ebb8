"""What a run says about each item of knowledge and each hypothesis: plain aggregates, ready for JSON."""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

Conclusion = Literal[
    "nothing new", "some left", "suspicious", "no consequences", "not searched", "undecided", "not applied"
]

Verdict = Literal["new", "reversed", "known", "restates", "accounted for", "too small", "not significant"]


class Aggregate(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Step(Aggregate):
    """One category of the cause, on the rows where cause and effect are both known."""

    category: str
    rows: int
    hits: int
    """The rows that have the effect."""
    zone: Literal["low", "medium", "high"] | None = None
    expected: float | None = None
    """The hits that the known items predict, once a hypothesis has been tested."""


class Profile(Aggregate):
    """The effect's frequency across the cause's categories: Figure 5 of the 2013 paper."""

    cause: str
    effect: str
    """The cedent whose rows are the hits. For an ordinal effect it is the high zone."""
    steps: list[Step]


class MarkedRule(Aggregate):
    """A contradiction or an exception: the succedent's rate in its rows and in those compared with them."""

    text: str
    rows: int
    hits: int
    other_rows: int
    other_hits: int
    p_value: float


class Variant(Aggregate):
    """Table 3 after one setting has been moved."""

    setting: str
    """A zone, as in "high BMI", or the key of the main threshold."""
    value: str
    current: bool
    rules: int
    consequences: int
    conclusion: Conclusion


class ItemSummary(Aggregate):
    formula: str
    conclusion: Conclusion
    conclusion_text: str
    causes: list[str] = []
    effects: list[str] = []
    """The attributes on each side."""
    zones: dict[str, list[str]] = {}
    proposed: bool = False
    """Whether the zones were fitted to the data."""
    profile: Profile | None = None
    """None only if the item is not applied."""
    borne_out: bool | None = None
    """None if the data are too weak to tell."""
    evidence: str = ""
    """Why it is borne out or not, as a sentence."""

    # Table 3. A rule that follows from two items counts for both.
    rules: int = 0
    atomic: int = 0
    agreed: int = 0
    logical: int = 0
    linking: int = 0
    """The rules that mention both cause and effect."""

    contradictions: int = 0
    exceptions: int = 0
    strongest_contradictions: list[MarkedRule] = []
    strongest_exceptions: list[MarkedRule] = []
    left_by_succedent: dict[str, int] = {}
    """The rules that no item explains, for the commonest succedents."""
    left_by_attribute: dict[str, int] = {}
    """Those of them that have this item's effect, for the commonest attributes of the antecedent."""
    sensitivity: list[Variant] = []
    sensitivity_note: str = ""

    @property
    def consequences(self) -> int:
        return self.atomic + self.agreed + self.logical

    @property
    def outside(self) -> int:
        return self.rules - self.consequences

    def __repr__(self) -> str:
        return f"<{self.formula}: {self.consequences:,} of {self.rules:,} rules, {self.conclusion}>"

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.formula}:", self.evidence, self.conclusion_text]))


class Hypothesis(Aggregate):
    """An item of knowledge that a group of true rules would follow from."""

    formula: str
    cause: str
    effect: str
    """The attribute on each side."""
    relation: Literal["raises", "lowers", "affects"]
    zones: dict[str, list[str]]
    profile: Profile

    # Table 4, over the rules that lead from the cause's attribute to the effect's.
    inside: int
    outside: int
    new: int
    """The rules inside that no known item explains."""
    indicated: bool
    """Whether so many are inside that the paper would call it an indication. This is no test."""
    lines: str
    """What to paste into a study to accept it."""

    # Filled in when the hypothesis is tested against what is known.
    verdict: Verdict | None = None
    verdict_text: str = ""
    """A few words, as in "Waist: accounted for by BMI"."""
    accounted_for_by: list[str] = []
    p_value: float | None = None
    """Allowing for what is known and found, and adjusted for the number of tests."""

    def behind(self, rules: "Rules") -> "Rules":
        """Those of the rules that would follow from it."""
        from fourfold.knowledge.synthesis import rules_behind

        return rules.take(rules_behind(rules, self))

    def __repr__(self) -> str:
        verdict = f", {self.verdict}" if self.verdict else ""
        return f"<{self.formula}: {self.inside:,} rules inside, {self.outside:,} outside{verdict}>"

    __str__ = __repr__
