"""The case study of Rauch and Šimůnek (2013) on the bundled NHANES table: `python examples/case_study.py`."""

import tomllib
from pathlib import Path

import fourfold as ff

HERE = Path(__file__).parent


def first_question() -> None:
    study = ff.Study.load(HERE / "question-1.toml")
    print(f"{'Table 3':24}{'in Cons':>9}{'not':>9}  conclusion")
    for name, value in ("confidence", 0.9), ("confidence", 0.55), ("above_average", 0.1):
        result = ff.run(study.replace(quantifier={"base": 30, name: value}))
        (item,) = result.summary.items
        print(f"{f'{name} = {value}':24}{item.consequences:9,}{item.outside:9,}  {item.conclusion}")
    print(f"\n{item.evidence}\n{item.conclusion_text}")

    strongest = result.rules.best(1)[0]
    print(f"\nThe strongest rule:\n{strongest}", *result.why(strongest).reasons, sep="\n- ")

    print_counts("What is left, by succedent", item.left_by_succedent)
    print_counts("What is left about Diabetes, by attribute", item.left_by_attribute)
    print(f"\nExceptions: {item.exceptions}. Contradictions: {item.contradictions}.")

    print_table_4([each for each in ff.synthesise(result.rules) if each.cause == "BMI"])

    print(f"\n{'Sensitivity':32}{'in Cons':>9}{'true':>9}")
    for each in item.sensitivity:
        print(f"{f'{each.setting}: {each.value}':32}{each.consequences:9,}{each.rules:9,}  {each.conclusion}")


def second_question() -> None:
    study = ff.Study.load(HERE / "question-2.toml")
    rules = ff.mine(study)
    print(f"\n{len(rules):,} rules are true.")
    hypotheses = [each for each in ff.synthesise(rules) if each.cause in study.antecedent[0].literals]
    print_table_4(hypotheses)

    print(f"\nTo accept the first, add this to the study:\n{hypotheses[0].lines}")
    result = ff.run(study.replace(**tomllib.loads(hypotheses[0].lines)))
    print(result.summary.items[0].conclusion_text)


def two_ordinals() -> None:
    study = ff.Study.load(HERE / "diastolic.toml")
    (item,) = ff.run(study).summary.items
    print(f"\n{item.evidence}")
    for step in item.profile.steps:
        share = step.hits / step.rows
        print(f"BMI {step.category:8}{step.zone or '':6}{share:5.0%} have {item.profile.effect}")

    atomic = ff.consequences(study, "BMI raises Diastolic")
    print(f"\nOf {len(atomic)} atomic consequences, {atomic['holds'].sum()} are true. The strongest:")
    for rule, lift in atomic.filter(holds=True).best(3).select("rule", "lift").rows():
        print(f"lift {lift:.2f}  {rule}")
    print(f"\n{item.conclusion_text}\nAtomic: {item.atomic}. Agreed: {item.agreed}. Logical: {item.logical}.")


def print_counts(title: str, counts: dict[str, int]) -> None:
    print(f"\n{title}:")
    for name, rules in counts.items():
        print(f"{rules:9,}  {name}")


def print_table_4(hypotheses: list[ff.Hypothesis]) -> None:
    print(f"\n{'Table 4':36}{'zone':20}{'in Cons':>7}{'not':>7}  indicated")
    for each in hypotheses:
        (zone,) = each.zones["high" if each.relation == "raises" else "low"]
        indicated = "yes" if each.indicated else "no"
        print(f"{each.formula:36}{zone:20}{each.inside:7,}{each.outside:7,}  {indicated}")


if __name__ == "__main__":
    first_question()
    second_question()
    two_ordinals()
