"""An audit as text: for the terminal, Markdown and LaTeX."""

from __future__ import annotations

from textwrap import fill

from .._audit.records import AUDITED, AuditRecord, Result
from .._evaluate.metrics import Metric
from .._evaluate.scores import GAMES, SCORES
from .._graph.names import list_names
from .._text import printable
from .text import UNDEFINED, TextTable, figure, markdown_text


def headline(audit: AuditRecord) -> str:
    return f"{audit.n_nodes} nodes, {audit.n_edges} edges, {audit.n_samples} samples"


def findings_table(audit: AuditRecord) -> TextTable:
    rows = []
    for name, finding in audit.findings.items():
        interval = audit.varsortability_interval if name == "scale" else None
        rows.append(
            [
                GAMES[name].title,
                figure(finding.sortability, 3),
                "{:.3f} to {:.3f}".format(*interval) if interval else "",
                figure(finding.p_adjusted, 3),
                UNDEFINED if finding.sortability is None else "yes" if finding.gameable else "no",
            ]
        )
    rows.append([SCORES["cev"].title, figure(audit.cev_sortability, 3), "", "", ""])
    return TextTable(["Sorted by", "Sortability", "95% interval", "p (Holm)", "Exploited"], rows)


def _cell(result: Result, metric: Metric) -> str:
    spread = result.spread.get(metric.name)
    digits = int(spread is not None and spread < 100) if metric.is_count else 2
    return figure(getattr(result, metric.name), digits) + (
        "" if spread is None else f" ± {spread:.{digits}f}"
    )


def results_table(audit: AuditRecord) -> TextTable:
    rows = [
        [
            result.method,
            "as given" if result.kind == "estimate" else result.data,
            *(_cell(result, metric) for metric in AUDITED),
        ]
        for result in sorted(audit.results, key=lambda result: result.data)
    ]
    return TextTable(["Method", "Data", *(metric.title for metric in AUDITED)], rows, 2)


def notes(audit: AuditRecord) -> list[str]:
    subjects: dict[str, list[str]] = {}
    for name, finding in audit.findings.items():
        if finding.note:
            subjects.setdefault(finding.note, []).append(GAMES[name].title)
    for result in audit.results:
        if result.note:
            subjects.setdefault(result.note, []).append(f"{result.method} ({result.data})")
    linked = {node for edge in audit.true_edges for node in edge}
    # A stray column, such as a counter, shows up here.
    isolated = [name for node, name in enumerate(audit.names) if node not in linked]
    if isolated:
        subjects[list_names(isolated, 6)] = ["Columns without a true edge"]
    return [f"{'; '.join(names)}: {note}" for note, names in subjects.items()]


def terminal(audit: AuditRecord) -> str:
    def paragraphs(texts: list[str]) -> str:
        return "\n".join(
            fill(
                printable(text),
                100,
                initial_indent="- ",
                subsequent_indent="  ",
                break_on_hyphens=False,
            )
            for text in texts
        )

    parts = [headline(audit), findings_table(audit).terminal(), results_table(audit).terminal()]
    if notes(audit):
        parts.append("Notes\n" + paragraphs(notes(audit)))
    return "\n\n".join([*parts, "Verdict\n" + paragraphs(audit.verdict)])


def markdown(audit: AuditRecord) -> str:
    parts = [headline(audit), findings_table(audit).markdown(), results_table(audit).markdown()]
    for title, texts in ("Notes", notes(audit)), ("Verdict", audit.verdict):
        if texts:
            parts += [f"**{title}**", "\n".join(f"- {markdown_text(text)}" for text in texts)]
    return "\n\n".join(parts) + "\n"


def latex(audit: AuditRecord) -> str:
    return (
        f"% {headline(audit)}\n{findings_table(audit).latex()}\n\n{results_table(audit).latex()}\n"
    )
