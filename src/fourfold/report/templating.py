"""The HTML templates, which escape everything that they are given."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fourfold.findings.summary import CAUTION
from fourfold.report import pictures, wording

FOLDER = Path(__file__).parent


def fill(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # Each template is filled once, so optimising it costs more than it saves.
    )
    environment.globals.update(say=wording, draw=pictures, CAUTION=CAUTION)
    environment.filters["n"] = "{:,}".format
    return environment
