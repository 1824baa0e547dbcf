"""Findings as HTML tables, for a notebook to show in its own style."""

import jinja2

from rummy500.eval.reports import tables
from rummy500.eval.result import Result
from rummy500.eval.tournaments import Tournament

_TEMPLATE = """\
{% for table in tables %}
<p><strong>{{ table.title }}</strong></p>
<table>
<thead><tr>{% for header in table.headers %}<th>{{ header }}</th>{% endfor %}</tr></thead>
<tbody>
{% for row in table.rows %}
<tr><th>{{ row[0] }}</th>{% for cell in row[1:] %}<td>{{ cell }}</td>{% endfor %}</tr>
{% endfor %}
</tbody>
</table>
<p><small>{{ table.notes | join(" ") }}</small></p>
{% endfor %}
<p><small>{{ provenance }}</small></p>
"""


def notebook_html(findings: Result | Tournament) -> str:
    """The entry point of their `_repr_html_`."""
    if isinstance(findings, Tournament):
        results = findings.results
        shown = [tables.ratings_table(findings), tables.cross_table(findings)]
    else:
        results = [findings]
        shown = [tables.results_table(results)]
    template = jinja2.Template(_TEMPLATE, autoescape=True, trim_blocks=True)
    return template.render(tables=shown + tables.text_tables(results), provenance=tables.provenance(results))
