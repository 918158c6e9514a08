"""An audit's tables and notes, in brief or with every detail."""

from __future__ import annotations

from collections.abc import Callable

from .._audit.judge import could_matter
from .._audit.records import (
    DISTANCES,
    EMPTY,
    PRUNED,
    RANDOM,
    TRUE,
    AuditRecord,
    Finding,
    Record,
    Result,
    SuiteRecord,
)
from .._audit.standing import best_game, entrants, judge_of
from .._evaluate.data_set import FORMS
from .._evaluate.metrics import METRICS, Metric, metrics_in
from .._evaluate.scores import GAMES
from .._graph.names import list_names
from .text import UNDEFINED, TextTable, figure

_MOST_BRIEF_GAMES = 6
# Papers report these two, whatever they come to.
_ALWAYS_SHOWN = ("scale", "r2")
# A narrower interval would read as certainty, though another draw of the graph moves far more.
_LEAST_INTERVAL = 0.1


def _span(values: list[int], noun: str) -> str:
    low, high = min(values), max(values)
    return f"{low} {noun}" if low == high else f"{low} to {high} {noun}"


def headline(audit: Record) -> str:
    members = audit.audits if isinstance(audit, SuiteRecord) else [audit]
    nouns = {"n_nodes": "nodes", "n_edges": "edges", "n_samples": "samples"}
    sizes = ", ".join(_span([getattr(one, size) for one in members], nouns[size]) for size in nouns)
    return f"{len(members)} data sets: {sizes}" if isinstance(audit, SuiteRecord) else sizes


def _interval(ends: list[float] | None) -> str:
    return f"{figure(ends[0], 2)} to {figure(ends[1], 2)}" if ends else ""


def _p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.0005 else figure(value, 3)


def _mark(finding: Finding, is_too_small: bool) -> str:
    if finding.gameable:
        return "yes"
    # An audit of the first format has neither this p-value nor a gain.
    if finding.sortability is None or (finding.gain is None and finding.p_edges is not None):
        return UNDEFINED
    return "unclear" if is_too_small or could_matter(finding) else "no"


def shown_findings(audit: Record, details: bool) -> list[str]:
    """From the highest gain down, or else from the strongest trend."""

    def strength(name: str) -> tuple[float, float]:
        one = audit.findings[name]
        return (-2 if one.gain is None else one.gain), -1 if one.sortability is None else abs(
            one.sortability - 0.5
        )

    ranked = sorted(audit.findings, key=strength, reverse=True)
    if details:
        return ranked
    tested = [name for name in ranked if audit.findings[name].sortability is not None]
    return [name for name in ranked if name in tested[:_MOST_BRIEF_GAMES] or name in _ALWAYS_SHOWN]


def findings_table(audit: Record, details: bool) -> TextTable:
    is_suite = isinstance(audit, SuiteRecord)
    findings = audit.findings.values()
    has_intervals = is_suite or any(one.interval for one in findings)
    has_gain_intervals = is_suite or any(one.gain_interval for one in findings)
    columns: dict[str, Callable[[Finding], str] | None] = {
        "Sortability": lambda one: figure(one.sortability, 3),
        "95% interval": (lambda one: _interval(one.interval))
        if has_intervals and details
        else None,
        "Its p": (lambda one: figure(one.p_adjusted, 3)) if details else None,
        "By edges": (lambda one: figure(one.edge_sortability, 3)) if details else None,
        "p": lambda one: _p_value(one.p_adjusted if one.p_edges is None else one.p_edges),
        "Gain": lambda one: figure(one.gain, 2),
        "Its interval": (lambda one: _interval(one.gain_interval)) if has_gain_intervals else None,
        "Std. gain": (lambda one: figure(one.gain_standardized, 2))
        if not audit.is_standardized and (details or not has_gain_intervals)
        else None,
        "Gameable": lambda one: _mark(one, audit.too_small),
    }
    cells = {title: cell for title, cell in columns.items() if cell}
    rows = [
        [
            str(audit.findings[name].baseline).removeprefix("sortnregress, "),
            *(cell(audit.findings[name]) for cell in cells.values()),
        ]
        for name in shown_findings(audit, details)
    ]
    if details and isinstance(audit, AuditRecord):
        rows.append(
            ["CEV (needs the truth)", figure(audit.cev_sortability, 3), *[""] * (len(cells) - 1)]
        )
    return TextTable(["Sorted by", *cells], rows)


def _cell(result: Result | None, metric: Metric, has_spread: bool = False) -> str:
    if result is None:
        return ""
    value, spread = getattr(result, metric.name), result.spread.get(metric.name)
    digits = int(result.n_runs > 1 and value is not None and value < 100) if metric.is_count else 2
    if ends := (result.intervals or {}).get(metric.name):
        reach = max(ends[1] - value, value - ends[0])
        return (
            figure(value, digits) + f" (±{reach:.{digits}f})"
            if has_spread
            else "~" + figure(value, digits)
        )
    return figure(value, digits) + (f" ± {spread:.{digits}f}" if has_spread and spread else "")


def brief_methods(audit: Record) -> list[str]:
    """The best games and the classic ones, their yardsticks, and every learner and estimate."""
    best = [best_game(audit, form, audit.judged_by) for form in FORMS]
    games = [one.method for one in best if one] + [
        str(audit.findings[name].baseline) for name in _ALWAYS_SHOWN
    ]
    suffix = PRUNED if (audit.best_method or "").endswith(PRUNED) else ""
    wanted = [audit.best_method, *games, TRUE + suffix, RANDOM + suffix, EMPTY, *entrants(audit)]
    if audit.findings["scale"].sortability is None:
        wanted.remove(TRUE + suffix)
    scored = {one.method for one in audit.results if one.is_scored}
    return [method for method in dict.fromkeys(wanted) if method in scored]


def _short_title(metric: str) -> str:
    title = METRICS[metric].title
    return f"class {title.removesuffix(' of CPDAG')}" if title.endswith("CPDAG") else title


def _judges(audit: Record) -> list[Metric]:
    used = [audit.judged_by, *(judge_of(audit, method) for method in entrants(audit))]
    return [METRICS[name] for name in dict.fromkeys(used) if name]


def _brief_results(audit: Record) -> TextTable:
    judges = _judges(audit)
    has_classes = any(one.name == "f1_cpdag" for one in judges)
    distance = METRICS[DISTANCES["f1_cpdag" if has_classes else audit.judged_by]]
    # One more metric fits a terminal only if the standardized figures get rows of their own.
    has_room = len(judges) == 1
    columns = [(metric, "raw") for metric in [*judges, distance]]
    if has_room and any(one.sid is not None for one in audit.results):
        columns.append((METRICS["sid"], "raw"))
    if has_room and not audit.is_standardized:
        columns += [(metric, "standardized") for metric in (judges[0], distance)]
    results = {(one.method, one.data): one for one in audit.results}
    rows = []
    for method in brief_methods(audit):
        cells = [_cell(results.get((method, data)), metric) for metric, data in columns]
        rows.append([method, *cells])
        other = results.get((method, "standardized"))
        if not has_room and other and not audit.is_standardized:
            below = [_cell(other, metric) for metric, _ in columns]
            rows += [["(the same, standardized)", *below]] if below != cells else []
    titles = [
        ("" if data == "raw" else "Std. ") + _short_title(metric.name) for metric, data in columns
    ]
    return TextTable(["Method", *titles], rows)


def _all_results(audit: Record) -> TextTable:
    """A method's forms of the data share a row where their figures are the same."""
    metrics = list({one.name: one for one in [*metrics_in("details"), *_judges(audit)]}.values())
    forms: dict[str, dict[tuple[str, ...], list[str]]] = {}
    listed = entrants(audit)
    for result in audit.results:
        is_listed = result.kind == "baseline" or result.method in listed
        if is_listed and result.is_scored:
            cells = tuple(_cell(result, metric, has_spread=True) for metric in metrics)
            data = "as given" if result.kind == "estimate" else result.data
            forms.setdefault(result.method, {}).setdefault(cells, []).append(data)
    rows = [
        [method, "any" if len(by_cells) == 1 and len(data) > 1 else ", ".join(data), *cells]
        for method, by_cells in forms.items()
        for cells, data in by_cells.items()
    ]
    return TextTable(["Method", "Data", *(metric.title for metric in metrics)], rows, 2)


def _comparisons(suite: SuiteRecord, details: bool) -> TextTable:
    learners = entrants(suite)
    rows = [
        [
            one.method,
            one.rival if details or one.rival in learners else "best game",
            "std." if one.data == "standardized" else one.data,
            _short_title(one.metric),
            figure(one.difference, 2),
            _interval(one.interval),
            _p_value(one.p_adjusted),
            f"{one.wins}/{one.n_data_sets}",
        ]
        for one in suite.comparisons
    ]
    return TextTable(["Method", "Against", "Data", "By", "Lead", "Interval", "p", "Wins"], rows, 4)


def _members(suite: SuiteRecord) -> TextTable:
    words = {True: "yes", False: "no", None: "cannot tell"}
    rows = [
        [name, figure(one.varsortability, 3), figure(one.gameability, 2), words[one.gameable]]
        for name, one in zip(suite.names, suite.audits, strict=True)
    ]
    return TextTable(["Data set", "Varsortability", "Gameability", "Gameable"], rows)


def tables(audit: Record, details: bool) -> dict[str, TextTable]:
    """By the question that each answers."""
    found = {
        "Does a score follow the causal order?": findings_table(audit, details),
        "What is a score worth?": _all_results(audit) if details else _brief_results(audit),
    }
    if isinstance(audit, SuiteRecord):
        found["Which method is ahead?"] = _comparisons(audit, details)
        if details:
            found["How does each data set fare?"] = _members(audit)
    return {title: table for title, table in found.items() if table.rows}


def _on_data_set(audit: AuditRecord, details: bool) -> list[str]:
    notes, interval = [], audit.varsortability_bounds
    for name, values in (audit.sortability_by_lag or {}).items():
        if (details or name in _ALWAYS_SHOWN) and set(values.values()) != {None}:
            instant, lagged, both = (figure(values[one], 3) for one in ("instant", "lagged", "all"))
            notes.append(
                f"Sortability by {GAMES[name].order}: {instant} at lag 0, {lagged} along the "
                f"lagged edges, and {both} over all."
            )
    if interval and interval[1] - interval[0] >= _LEAST_INTERVAL:
        notes.append(
            f"With more rows, varsortability could be anything from {_interval(interval)}."
        )
    if audit.explained is not None and audit.truth_fits and (details or audit.explained < 0.9):
        notes.append(
            f"The true graph explains {audit.explained:.0%} of the data's linear dependence."
        )
    linked = {node for edge in audit.true_edges for node in edge}
    # A stray column, such as a counter, shows up here.
    if isolated := [name for node, name in enumerate(audit.names) if node not in linked]:
        notes.append(f"Columns without a true edge: {list_names(isolated, 6)}")
    return notes


def notes(audit: Record, details: bool) -> list[str]:
    subjects: dict[str, dict[str, None]] = {}
    for name, finding in audit.findings.items():
        if finding.note and (details or name != "entropy"):
            subjects.setdefault(finding.note, {})[GAMES[name].order] = None
    of_findings = {finding.note for finding in audit.findings.values()}
    # In brief, a learner's first note stands for its like on the other forms of the data.
    unsaid = set(entrants(audit))
    for result in audit.results:
        if result.note and result.kind != "baseline":
            if details or result.method in unsaid:
                subjects.setdefault(result.note, {})[f"{result.method} ({result.data})"] = None
            unsaid.discard(result.method)
        elif result.note and result.note not in of_findings:
            subjects.setdefault(result.note, {})["sortnregress"] = None
    said = " ".join(audit.verdict)
    found = [
        f"{', '.join(names)}: {note}"
        for note, names in subjects.items()
        if details or note not in said
    ]
    if any(one.intervals for one in audit.results):
        mark = "A figure in brackets is the reach of the 95% interval of" if details else "~ marks"
        found.append(f"{mark} an estimate from a sample of targets.")
    if isinstance(audit, SuiteRecord) and details:
        found += [f"{name}: {reason}" for name, reason in audit.failures.items()]
    return found + (_on_data_set(audit, details) if isinstance(audit, AuditRecord) else [])
