"""A run's summary in a notebook."""

from fourfold.report.summary import Summary
from fourfold.report.templating import fill


def render_notebook(summary: Summary) -> str:
    """A fragment without scripts that takes the notebook's own type and colours."""
    return fill("notebook.html", summary=summary)
