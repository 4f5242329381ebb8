"""A study: the data, the relevant rules, the quantifier and the knowledge."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Missing = Literal["delete", "secured", "optimistic", "ignore"]
Value = bool | int | float | str | date
Length = Annotated[tuple[int, int], BeforeValidator(lambda n: (1, n) if isinstance(n, int) else n)]
Texts = Annotated[list[str], BeforeValidator(lambda text: [text] if isinstance(text, str) else text)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True, defer_build=True)


class Data(Section):
    path: Path | None = None
    where: str | None = None
    na: Texts = []
    sheet: str | int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None


class Definition(Section):
    """How an attribute is made from the table."""

    column: str | None = None
    expression: str | None = None
    cuts: list[int | float | date] | None = None
    closed: Literal["left", "right"] = "left"
    labels: list[str] | None = None
    bins: int | None = None
    method: Literal["frequency", "width"] = "frequency"
    order: list[Value] | None = None
    groups: dict[str, list[Value]] | None = None


class Literals(Section):
    """The literals to generate from one attribute."""

    subset: Length | None = None
    interval: Length | None = None
    cyclic: Length | None = None
    left_cut: Length | None = None
    right_cut: Length | None = None
    cut: Length | None = None
    categories: list[Value] | None = None
    sign: Literal["positive", "negative", "both"] = "positive"
    role: Literal["basic", "remaining"] = "basic"
    class_: str | None = Field(default=None, alias="class")


class Part(Section):
    """A partial cedent. Without a length it takes from one to all of its attributes."""

    name: str | None = None
    length: Length | None = None
    join: Literal["and", "or"] = "and"
    literals: dict[str, Literals]


class Critical(Section):
    p: float
    alpha: float


class Quantifier(Section):
    """Conditions on the four-fold table, all of which must hold."""

    base: int | None = None
    support: float | None = None
    ceiling: int | None = None
    confidence: float | None = None
    double_implication: float | None = None
    equivalence: float | None = None
    lower_critical_implication: Critical | None = None
    lower_critical_double_implication: Critical | None = None
    lower_critical_equivalence: Critical | None = None
    upper_critical_implication: Critical | None = None
    upper_critical_double_implication: Critical | None = None
    upper_critical_equivalence: Critical | None = None
    above_average: float | None = None
    lift: float | None = None
    fisher: float | None = None
    chi_square: float | None = None
    simple_deviation: float | None = None
    below_average: float | None = None
    outside_average: float | None = None


class Knowledge(Section):
    formula: str
    low: Texts = []
    medium: Texts = []
    high: Texts = []
    neutral: Texts | None = None
    requires: Texts = []
    consequences: Texts = []
    quantifier: Quantifier | None = None
    premise: Literal["true", "any"] = "true"


class Top(Section):
    k: int
    by: str = "lift"


class FindingsSettings(Section):
    among: Literal["true", "relevant"] = "true"


def _path_as_data(data: Any) -> Any:
    return {"path": data} if isinstance(data, str | Path) else data


class Study(Section):
    data: Annotated[Data, BeforeValidator(_path_as_data)] = Data()
    missing: Missing = "delete"
    prime: bool = False
    antecedent_length: Length | None = None
    succedent_length: Length | None = None
    condition_length: Length | None = None
    features: Texts = []
    knowledge_files: list[Path] = []
    top: Top | None = None
    max_rules: int = 20_000_000
    max_seconds: float | None = None
    attributes: dict[str, Definition] = {}
    antecedent: list[Part]
    succedent: list[Part]
    condition: list[Part] = []
    quantifier: Quantifier = Quantifier()
    knowledge: list[Knowledge] = []
    findings: FindingsSettings = FindingsSettings()
