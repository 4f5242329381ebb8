"""Time 4ft-Filter, the summaries and 4ft-Synt: `python -m benchmarks.knowledge [TASK ...]`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fourfold as ff
from benchmarks import tasks
from fourfold.knowledge.filtering import filter_rules
from fourfold.knowledge.items import resolve
from fourfold.knowledge.summary import summarise
from fourfold.knowledge.synthesis import synthesise

RICH = 'income_training_only(">50K")'
ADULT_KNOWLEDGE = [
    f"age raises {RICH}",
    f"hours_per_week raises {RICH}",
    f"capital_gain raises {RICH}",
    "age raises hours_per_week",
    "age raises capital_gain",
    "sex(Male) raises hours_per_week",
    "relationship determines sex",
    "relationship affects marital_status",
    "native_country(United-States) raises race(White)",
    "race independent of capital_loss",
]


def adult(support: float, **quantifier: float) -> tasks.Task:
    study, table = tasks.adult_classic(support, knowledge=ADULT_KNOWLEDGE)
    return study.replace(quantifier={"support": support, **quantifier}), table


def dense() -> tasks.Task:
    study, table = tasks.all_against_all(
        tasks.clustered(8000, [4] * 22, 4, 0.15), 4, support=0.02, confidence=0.9
    )
    return study.replace(knowledge=[f"x{i} raises x{i + 10}" for i in range(10)]), table


def case_study() -> tasks.Task:
    return ff.Study.load(Path(__file__).parents[1] / "examples" / "question-1.toml"), tasks.nhanes()


def disjunctions() -> tasks.Task:
    """Most consequences are logical here, so their premises must be counted in the data."""
    study, table = case_study()
    problems = study.succedent[0].replace(join="or", length=3)
    causes = ["BMI raises", "Alcohol lowers", "Education lowers", "Diet lowers", "Sitting raises"]
    knowledge = [f"{cause} {effect}" for cause in causes for effect in ("Diabetes", "Hypertension")]
    return study.replace(
        succedent=[problems], quantifier={"base": 15, "confidence": 0.3}, knowledge=knowledge
    ), table


def many_shapes() -> tasks.Task:
    """The filter's hard case: "or" among ordered attributes that may stand on either side."""
    ordered = {name: {"interval": 2} for name in ("BMI", "Age", "Diastolic", "Systolic")}
    literals = ordered | tasks.singles(["Diabetes", "Sport"])
    return ff.Study(
        antecedent=[{"length": 2, "literals": literals}],
        succedent=[{"length": 3, "join": "or", "literals": literals}],
        quantifier={"base": 300, "confidence": 0.8},
        knowledge=["BMI raises Diastolic", "Age raises Systolic"],
    ), tasks.nhanes()


TASKS: dict[str, Callable[[], tasks.Task]] = {
    "case-study": case_study,
    "adult-small": lambda: adult(0.01, confidence=0.6),
    "adult": lambda: adult(0.0033, confidence=0.6),
    "adult-lift": lambda: adult(0.0026, lift=1.2),
    "dense": dense,
    "disjunctions": disjunctions,
    "many-shapes": many_shapes,
}


def timed(step: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    wall, processor = time.perf_counter(), time.process_time()
    result = step(*arguments)
    return result, f"{time.perf_counter() - wall:6.2f} ({time.process_time() - processor:5.2f})"


def main(names: list[str]) -> None:
    print("Seconds, with processor seconds in brackets")
    print(
        f"{'task':14}{'rules':>11}{'items':>7}{'filter':>16}{'summaries':>16}{'4ft-Synt':>16}{'hypotheses':>12}"
    )
    for name in names or TASKS:
        rules = ff.mine(*TASKS[name]())
        items = resolve(rules.study, rules.matrix)
        summarise(rules[:: len(rules) // 1000], items)  # Loads the kernels.
        rules, filtering = timed(filter_rules, rules, items)
        _, summarising = timed(summarise, rules, items)
        hypotheses, synthesising = timed(synthesise, rules, items)
        times = f"{filtering:>16}{summarising:>16}{synthesising:>16}"
        print(f"{name:14}{len(rules):11,}{len(items):7}{times}{len(hypotheses):12,}")


if __name__ == "__main__":
    main(sys.argv[1:])
