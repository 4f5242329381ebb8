"""`report.html`: one file that holds its styles, scripts and aggregates, and works offline."""

from fourfold.report.explorer import MAX_RULES, explorer_data
from fourfold.report.glossary import TERMS
from fourfold.report.relations import KINDS, relation_matrix
from fourfold.report.summary import Summary
from fourfold.report.templating import fill, read
from fourfold.rules.collection import Rules

HYPOTHESES_SHOWN = 40

_LIBRARIES = ("d3.min.js", "plot.min.js", "tabulator.min.js")
_STYLES = ("theme.css", "layout.css", "pictures.css", "explorer.css", "print.css")
_SCRIPTS = (
    *("dom.js", "theme.js", "profile.js"),
    *("table.js", "scatter.js", "detail.js", "filters.js", "ticking.js", "download.js", "explorer.js"),
)


def render_report(summary: Summary, rules: Rules, max_rules: int = MAX_RULES) -> str:
    """The page for a run. Past `max_rules` it holds the most important rules, and says so."""
    hypotheses = summary.hypotheses[:HYPOTHESES_SHOWN]
    return fill(
        "page.html",
        summary=summary,
        study=_study_text(rules),
        hypotheses=hypotheses,
        relations=relation_matrix(summary),
        kinds=KINDS,
        held=min(len(rules), max_rules),
        explorer=explorer_data(rules, hypotheses, max_rules) if len(rules) else "",
        terms=TERMS,
        styles=read("vendor", "tabulator.min.css") + read("static", *_STYLES),
        licences=read("vendor", "d3.LICENSE", "plot.LICENSE", "tabulator.LICENSE"),
        libraries=read("vendor", *_LIBRARIES),
        scripts=read("static", *_SCRIPTS),
    )


def _study_text(rules: Rules) -> str:
    """The page is made to be passed on, so it does not tell where the data are kept."""
    study = rules.study
    return study.to_toml(study.data.path.parent if study.data.path else ".")
