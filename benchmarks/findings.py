"""Error rates of `discover` on tables with a known truth.

    python -m benchmarks.findings [--seeds 40] [--rows 10000] [--rarer 1] [SCENARIO ...]

Each scenario is run with its effects planted and with none. An effect is found if a finding has exactly
its attributes, and every other finding counts as an error.
"""

import argparse
import logging
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

import fourfold as ff

TARGET = "Event(yes)"


@dataclass
class World:
    """A table in the making, with the log odds of its event and the truth about it."""

    rng: np.random.Generator
    rows: int
    null: bool
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    gaps: dict[str, np.ndarray] = field(default_factory=dict)
    known: list[str] = field(default_factory=list)
    planted: list[set[str]] = field(default_factory=list)
    log_odds: np.ndarray | float = -1.2
    target: str = TARGET

    def add(self, name: str, values: np.ndarray, gaps: float | np.ndarray = 0) -> np.ndarray:
        self.columns[name], self.gaps[name] = values, self.rng.random(self.rows) < gaps
        return values

    def noise(self, spread: float = 1) -> np.ndarray:
        return self.rng.normal(0, spread, self.rows)

    def number(self, name: str, gaps: float = 0) -> np.ndarray:
        return self.add(name, self.noise().round(2), gaps)

    def category(self, name: str, letters: str, gaps: float = 0) -> np.ndarray:
        return self.add(name, self.rng.choice(list(letters), self.rows), gaps)

    def flag(self, name: str, chance: float | np.ndarray) -> np.ndarray:
        return self.add(name, np.where(self.rng.random(self.rows) < chance, "yes", "no")) == "yes"

    def know(self, cause: str, effect: np.ndarray, relation: str = "raises") -> None:
        self.known.append(f"{cause} {relation} {self.target}")
        self.log_odds = self.log_odds + effect - effect.mean()

    def plant(self, names: str, effect: np.ndarray) -> None:
        if not self.null:
            self.planted.append(set(names.split()))
            self.log_odds = self.log_odds + effect - effect.mean()

    def table(self) -> pl.DataFrame:
        for i in (1, 2):
            self.number(f"Reading{i}", gaps=0.03)
            self.category(f"Batch{i}", "pqrs")
        if self.target == TARGET:
            self.flag("Event", 1 / (1 + np.exp(-self.log_odds)))
        else:
            self.add(self.target, np.digitize(self.rng.logistic(self.log_odds, 1, self.rows), [-2, -1, 0.5]))
        return pl.DataFrame(self.columns).with_columns(
            pl.when(~pl.Series(gaps)).then(name).alias(name) for name, gaps in self.gaps.items()
        )


def skewed(world: World) -> None:
    """Long-tailed and mostly zero causes, acting on the log scale or the raw one."""
    wage = world.add("Wage", np.exp(10 + world.noise(0.9)).round())
    world.know("Wage", -0.8 * np.log(wage), "lowers")
    world.add("Rent", (wage * np.exp(world.noise(0.3)) / 40).round())
    dose = world.add("Dose", np.exp(world.noise(0.8)).round(2))
    world.know("Dose", 0.35 * dose)
    world.add("Trace", (dose + world.noise(0.3)).round(2))
    world.plant("Lead", 0.4 * np.log(world.add("Lead", np.exp(world.noise()).round(3) + 0.001)))
    drinks = world.rng.exponential(4, world.rows).round(1) * (world.rng.random(world.rows) < 0.25)
    world.plant("Drinks", 0.13 * world.add("Drinks", drinks))


def curved(world: World) -> None:
    """Known causes with a bend and a jump, and new ones with a U, a threshold and a band."""
    age = world.add("Age", world.rng.integers(18, 90, world.rows))
    world.know("Age", 0.015 * age + 0.9 * (age >= 67))
    world.flag("Retired", 1 / (1 + np.exp((66 - age) / 2)))
    weight = world.number("Weight")
    world.know("Weight", 0.3 * weight + 0.25 * weight**2)
    world.add("Girth", (weight + world.noise(0.4)).round(2))
    world.plant("Sleep", 0.25 * world.number("Sleep") ** 2)
    world.plant("Noise", 0.8 * (world.number("Noise") > 1.2))
    world.plant("Hour", 0.7 * (abs(world.add("Hour", world.rng.integers(0, 24, world.rows)) - 14) < 3))


def boolean(world: World) -> None:
    """Yes or no causes whose effects only add up, so no pocket may be reported."""
    smoker = world.flag("Smoker", 0.3)
    world.know("Smoker(yes)", 1.1 * smoker)
    world.flag("Cough", 0.1 + 0.7 * smoker)
    site = world.category("Site", "abcde")
    world.know("Site", 0.6 * (site == "a") - 0.5 * (site == "d"), "affects")
    world.flag("Urban", np.where(site == "a", 0.9, 0.2))
    world.plant("Male", 0.5 * world.flag("Male", 0.5))
    world.plant("Sport", -0.5 * world.flag("Sport", 0.4))
    world.plant("Family", 0.9 * world.flag("Family", 0.06))
    world.plant("Job", 0.6 * (world.category("Job", "abcdef") == "c"))


def gaps(world: World) -> None:
    """A known cause with many gaps, and an innocent column that is measured mostly in the sick."""
    weight = world.number("Weight", gaps=0.25)
    world.know("Weight", 0.8 * weight)
    world.add("Girth", (weight + world.noise(0.35)).round(2))
    frail = world.rng.random(world.rows) < 0.3
    world.log_odds = world.log_odds + 0.8 * frail
    world.add("Lab", world.noise().round(2), gaps=np.where(frail, 0.1, 0.8))
    world.plant("Salt", 0.35 * world.number("Salt", gaps=0.3))
    world.plant(
        "Team Shift", 1.2 * _both(world.category("Team", "abc", 0.15), world.category("Shift", "abc"))
    )


def pockets(world: World) -> None:
    """Protective and three-way pockets, and one with edges inside the bins."""
    age = world.number("Age")
    world.know("Age", 0.6 * age)
    world.add("Tenure", (age + world.noise(0.5)).round(2))
    world.plant("Diet Town", -1.5 * _both(world.category("Diet", "abc"), world.category("Town", "abc")))
    three = world.flag("Male", 0.5) & _both(world.category("Drug", "abc"), world.category("Gene", "abc"))
    world.plant("Male Drug Gene", 1.4 * three)
    world.plant("Age Heat", 1.2 * ((age < -0.2) & (world.number("Heat") > 0.7)))
    world.plant("Night Alone", 1.0 * (world.flag("Night", 0.4) & world.flag("Alone", 0.4)))


def rare(world: World) -> None:
    """An event in about one row of forty."""
    world.log_odds = -4.3
    age = world.number("Age")
    world.know("Age", 0.7 * age)
    world.add("Tenure", (age + world.noise(0.5)).round(2))
    world.flag("Implant", 0.01)
    world.plant("Dust", 0.5 * world.number("Dust"))
    world.plant("Team Shift", 2.0 * _both(world.category("Team", "abcd"), world.category("Shift", "abcd")))


def proxies(world: World) -> None:
    """New causes with proxies of their own, which also stand in where the cause is missing."""
    world.know("Age", 0.5 * world.number("Age"))
    salt = world.number("Salt", gaps=0.1)
    world.plant("Salt", 0.5 * salt)
    world.add("Thirst", (salt + world.noise(0.7)).round(2))
    world.flag("Snacks", 1 / (1 + np.exp(-2 * salt)))
    heat = world.number("Heat")
    world.add("Sweat", (heat + world.noise(0.6)).round(2))
    world.plant("Heat Job", 1.4 * ((heat > 0.55) & (world.category("Job", "abcd") == "a")))


def twins(world: World) -> None:
    """A U-shaped known cause and a new one, each with a proxy that is almost a copy."""
    weight = world.number("Weight")
    world.know("Weight", 0.5 * weight**2, "affects")
    world.add("Girth", (weight + world.noise(0.1)).round(2))
    world.flag("Extreme", 0.02 + 0.95 * (abs(weight) > 1.5))
    salt = world.number("Salt")
    world.plant("Salt", 0.6 * salt)
    world.add("Sodium", (salt + world.noise(0.3)).round(2))
    world.plant("Job Town", 1.2 * _both(world.category("Job", "abc"), world.category("Town", "abcd")))


def nominal(world: World) -> None:
    """A known cause with 80 categories of uneven size, and a new one with 25."""
    sizes = 1 / np.arange(3, 83)
    clinic = world.rng.choice(80, world.rows, p=sizes / sizes.sum())
    world.add("Clinic", np.char.add("c", clinic.astype(str)))
    quality = world.rng.normal(0, 0.7, 80)[clinic]
    world.know("Clinic", quality, "affects")
    world.add("Wait", (quality + world.noise(0.3)).round(2))
    world.add("County", np.char.add("k", (clinic // 8).astype(str)))
    trade = world.rng.integers(0, 25, world.rows)
    world.add("Trade", np.char.add("t", trade.astype(str)))
    world.plant("Trade", world.rng.normal(0, 0.4, 25)[trade])
    world.plant("Night Alone", 1.0 * (world.flag("Night", 0.4) & world.flag("Alone", 0.4)))


def bands(world: World) -> None:
    """Pockets in the middle of a scale, such as one ward among those that are numbered."""
    world.know("Age", 0.5 * world.number("Age"))
    ward, hour = (
        world.add(name, world.rng.integers(0, n, world.rows)) for name, n in (("Ward", 6), ("Hour", 24))
    )
    world.plant("Ward Night", 1.3 * (world.flag("Night", 0.4) & (ward == 2)))
    world.plant("Hour Job", 1.3 * ((world.category("Job", "abc") == "a") & (abs(hour - 13) < 4)))


def unaided(world: World) -> None:
    """No knowledge, strong causes with proxies, and two pockets that share an attribute."""
    age, smoker = world.number("Age"), world.flag("Smoker", 0.3)
    world.plant("Age", 0.9 * age)
    world.add("Tenure", (age + world.noise(0.5)).round(2))
    world.plant("Smoker", 1.0 * smoker)
    world.flag("Cough", 0.1 + 0.6 * smoker)
    job = world.category("Job", "abcd")
    world.plant("Job Smoker", 1.2 * ((job == "a") & smoker))
    world.plant("Job Town", -1.4 * _both(world.category("Town", "abc"), job))


def risks(world: World) -> None:
    """Causes that add to the risk, where the model has them multiply the odds."""
    age, load = (world.add(name, world.rng.random(world.rows).round(2)) for name in ("Age", "Load"))
    smoker = world.flag("Smoker", 0.3)
    pocket = _both(world.category("Job", "abc"), world.category("Town", "abcd")) & (not world.null)
    risk = 0.02 + 0.3 * age + 0.2 * load + 0.2 * smoker + 0.25 * pocket
    world.known += [f"{cause} raises {TARGET}" for cause in ("Age", "Load", "Smoker(yes)")]
    world.log_odds = np.log(risk / (1 - risk))
    world.add("Tenure", (age + world.noise(0.15)).round(2))
    world.plant("Salt", 0.3 * world.number("Salt"))
    world.plant("Job Town", np.zeros(1))  # It is part of the risk already.


def joint(world: World) -> None:
    """Two known causes with proxies, and a pocket where both are high."""
    age, weight = world.number("Age"), world.number("Weight")
    world.know("Age", 0.6 * age)
    world.know("Weight", 0.5 * weight)
    world.flag("Retired", 1 / (1 + np.exp(3 - 4 * age)))
    world.add("Girth", (weight + world.noise(0.4)).round(2))
    world.plant("Age Weight", 1.3 * ((age > 0.4) & (weight > 0.5)))


def graded(world: World) -> None:
    """A target with four grades, given as a bare column."""
    world.target = "Grade"
    age = world.number("Age")
    world.know("Age", 0.7 * age)
    world.add("Tenure", (age + world.noise(0.5)).round(2))
    world.plant("Salt", 0.3 * world.number("Salt"))
    world.plant("Sport", -0.5 * world.flag("Sport", 0.4))
    world.plant("Job Town", 1.2 * _both(world.category("Job", "abc"), world.category("Town", "abcd")))


def _both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first == "a") & (second == "b")


Scenario = Callable[[World], None]
SCENARIOS = {
    each.__name__: each
    for each in (
        skewed,
        curved,
        boolean,
        gaps,
        pockets,
        rare,
        proxies,
        twins,
        nominal,
        bands,
        unaided,
        risks,
        joint,
        graded,
    )
}


def trial(scenario: Scenario, seed: int, rows: int, null: bool, rarer: float = 1) -> tuple[int, int, int]:
    """The effects planted, those found, and the other findings."""
    world = World(np.random.default_rng([seed, null]), rows, null)
    scenario(world)
    world.log_odds = world.log_odds - np.log(rarer)
    findings = ff.discover(world.table(), world.target, world.known).findings
    reported = [set(each.attributes) for each in findings]
    found = sum(effect in reported for effect in world.planted)
    return len(world.planted), found, len(reported) - found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--rarer", type=float, default=1, help="divide the odds of the event by this")
    options = parser.parse_args()
    logging.getLogger("fourfold").setLevel(logging.ERROR)
    print(f"{'Scenario':10}{'Found':>14}{'Others a table':>17}{'Null tables with a finding':>29}")
    for name in options.scenarios:
        effects, nulls = (
            np.array(
                [
                    trial(SCENARIOS[name], seed, options.rows, null, options.rarer)
                    for seed in range(options.seeds)
                ]
            )
            for null in (False, True)
        )
        planted, found, others = effects.sum(axis=0)
        alarms = f"{np.count_nonzero(nulls[:, 2])} of {options.seeds}"
        print(f"{name:10}{f'{found} of {planted}':>14}{others / options.seeds:17.2f}{alarms:>29}", flush=True)


if __name__ == "__main__":
    main()
