"""An audit as text: for the terminal, Markdown and LaTeX."""

from __future__ import annotations

import re
from textwrap import TextWrapper

from .._audit.records import Record
from .._text import printable
from .audit_tables import headline, notes, tables
from .text import TextTable, latex_text, markdown_text

_WIDTH = 80
_KEY = 'p is corrected for the number of tests, and "Std." is on standardized data.'
_MORE = "Every game, method and metric: --details, or .details() in Python."


def _paragraphs(texts: list[str], mark: str = "- ") -> str:
    wrapper = TextWrapper(_WIDTH, mark, " " * len(mark), break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(text)) for text in texts)


def _fitted(table: TextTable) -> str:
    rows = [[re.sub("^sortnregress, ", "sort by ", label), *cells] for label, *cells in table.rows]
    return table._replace(rows=rows).terminal(_WIDTH)


def terminal(audit: Record, details: bool) -> str:
    first, *others = audit.verdict
    parts = [
        "\n".join(filter(None, [_paragraphs([f"Verdict: {first}"], ""), _paragraphs(others)])),
        headline(audit),
        *(
            table.terminal() if details else _fitted(table)
            for table in tables(audit, details).values()
        ),
        _paragraphs([*notes(audit, details), _KEY, *([] if details else [_MORE])]),
    ]
    return "\n\n".join(filter(None, parts))


def markdown(audit: Record, details: bool) -> str:
    def bullets(texts: list[str]) -> str:
        return "\n".join(f"- {markdown_text(text)}" for text in texts)

    first, *others = audit.verdict
    parts = [
        f"**Verdict:** {markdown_text(first)}",
        bullets(others),
        headline(audit),
        *(table.markdown() for table in tables(audit, details).values()),
        bullets(notes(audit, details)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def latex(audit: Record, details: bool) -> str:
    def paragraph(texts: list[str]) -> str:
        return " ".join(latex_text(text if text.endswith(".") else f"{text}.") for text in texts)

    style = (r"\tiny" if details else r"\footnotesize") + r"\setlength{\tabcolsep}{3pt}"
    parts = [
        rf"\textbf{{Verdict:}} {paragraph(audit.verdict)}",
        *(f"{{{style}%\n{table.latex()}}}" for table in tables(audit, details).values()),
        paragraph([headline(audit), *notes(audit, details), _KEY]),
    ]
    return (
        f"% {headline(audit)}\n"
        + "\n\n\\medskip\n".join(rf"\noindent {part}" for part in parts)
        + "\n"
    )
