"""The HTML templates, which escape everything that they are given."""

from pathlib import Path

# Jinja's language. Importing Jinja itself and compiling the templates took longer than mining.
from minijinja import Environment

from fourfold import formats
from fourfold.findings.summary import CAUTION
from fourfold.report import pictures, wording


def read(folder: str, *names: str) -> str:
    """Files of this package, one after another."""
    return "\n".join((Path(__file__).parent / folder / name).read_text(encoding="utf-8") for name in names)


def fill(template: str, **values: object) -> str:
    environment = Environment(
        loader=lambda name: read("templates", name),
        filters={"n": "{:,}".format},
        globals={"say": wording, "formats": formats, "draw": pictures, "CAUTION": CAUTION},
        auto_escape_callback=lambda _: "html",
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.render_template(template, **values)
