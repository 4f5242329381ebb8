from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

CLINIC_STUDY = """\
data = "clinic.csv"

[attributes]
BMI = { cuts = [22, 26, 30] }
Smoking = { order = ["never", "former", "daily"] }

[[antecedent]]
length = 2
literals.BMI = { cut = 2 }
literals.Smoking = { interval = 2 }
literals.Region = { subset = 1 }

[[succedent]]
join = "or"
literals.Diabetes = { categories = ["yes"] }
literals.Stroke = { categories = ["yes"] }

[quantifier]
base = 20
confidence = 0.3

[[knowledge]]
formula = "BMI raises Diabetes(yes)"
"""


@pytest.fixture
def clinic(tmp_path, monkeypatch):
    """A working folder with study.toml and clinic.csv, in which BMI raises diabetes and smoking stroke."""
    random = np.random.default_rng(0)
    bmi = random.normal(27, 4, 1500).round(1)
    smoking = random.choice(["never", "former", "daily"], len(bmi))
    risks = {
        "Diabetes": np.interp(bmi, [22, 34], [0.05, 0.7]),
        "Stroke": np.where(smoking == "daily", 0.5, 0.1),
    }
    table = pl.DataFrame(
        {"BMI": bmi, "Smoking": smoking, "Region": random.choice(["north", "south", "=east"], len(bmi))}
        | {"Age": random.integers(20, 80, len(bmi))}
        | {name: np.where(random.random(len(bmi)) < risk, "yes", "no") for name, risk in risks.items()}
    )
    monkeypatch.chdir(tmp_path)
    table.write_csv("clinic.csv")
    Path("study.toml").write_text(CLINIC_STUDY)
    return table
