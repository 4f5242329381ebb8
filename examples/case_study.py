"""The case study of Rauch and Šimůnek (2013) on the bundled NHANES table: `python examples/case_study.py`."""

import tomllib
from pathlib import Path

import fourfold as ff

HERE = Path(__file__).parent


def first_question() -> None:
    print("1. Is there anything that does not follow from 'BMI raises Diabetes(yes)'?\n")
    study = ff.Study.load(HERE / "question-1.toml")
    print(f"{'Table 3':24}{'in Cons':>9}{'not':>9}  conclusion")
    for threshold in {"confidence": 0.9}, {"confidence": 0.55}, {"above_average": 0.1}:
        result = ff.run(study.replace(quantifier={"base": 30, **threshold}))
        (item,), ((name, value),) = result.summary.items, threshold.items()
        print(f"{f'{name} = {value}':24}{item.consequences:9,}{item.outside:9,}  {item.conclusion}")

    print(f"\n{item.evidence}\n{item.conclusion_text}\n\nWhat is left, by succedent:")
    for succedent, rules in item.left_by_succedent.items():
        print(f"{rules:9,}  {succedent}")
    print("\nHow much the count depends on the settings:")
    for variant in item.sensitivity:
        print(f"{variant.consequences:9,} of {variant.rules:,}  {variant.setting}: {variant.value}")
    print(f"\n{result.why(result.rules.best(1)[0])}")


def second_question() -> None:
    print("\n2. What do examinations indicate, when nothing is known?\n")
    study = ff.Study.load(HERE / "question-2.toml")
    rules = ff.mine(study)
    hypotheses = [each for each in ff.synthesise(rules) if each.cause in study.antecedent[0].literals]
    print(f"{'Table 4':40}{'in Cons':>9}{'not':>9}  indicated")
    for each in hypotheses:
        print(f"{each.formula:40}{each.inside:9,}{each.outside:9,}  {'yes' if each.indicated else 'no'}")

    print(f"\nTo accept the first, add this to the study:\n\n{hypotheses[0].lines}")
    result = ff.run(study.replace(**tomllib.loads(hypotheses[0].lines)))
    print(result.summary.items[0].conclusion_text)


def two_ordinals() -> None:
    print("\n3. BMI ↑↑ Diastolic\n")
    study = ff.Study.load(HERE / "diastolic.toml")
    atomic = ff.consequences(study, "BMI raises Diastolic")
    print(f"It has {len(atomic)} atomic consequences, of which {atomic['holds'].sum()} are true.")
    result = ff.run(study)
    (item,) = result.summary.items
    print(f"{item.evidence}\n{item.conclusion_text}\n")
    for step in item.profile.steps:
        print(
            f"BMI {step.category:8}{step.zone or '':6}{step.hits / step.rows:5.0%} have {item.profile.effect}"
        )
    print(f"\n{item.contradictions} rules contradict it, and {item.exceptions} are exceptions.")


if __name__ == "__main__":
    first_question()
    second_question()
    two_ordinals()
