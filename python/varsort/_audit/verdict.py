"""A few plain sentences that follow from an audit's figures."""

from __future__ import annotations

from collections.abc import Sequence

from .._evaluate.metrics import METRICS
from .._evaluate.scores import GAMES
from .judge import SOLVED, Judgement, could_matter, follows_edges
from .records import (
    DISTANCES,
    EMPTY,
    LEAST_GAIN,
    PRUNED,
    RANDOM,
    SEARCH,
    TRUE,
    AuditRecord,
    Finding,
    Record,
)
from .sheet import Sheet
from .standing import count

_MENDABLE = {
    "units": "the units",
    "noise": "the noise",
    "coding": "the levels",
    "column order": "the column order",
}
_GAP = "of the gap from a random order to the true one"


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _score(name: str, judgement: Judgement) -> str:
    subject = "the learned score" if name == "learned" else GAMES[name].order
    return subject + (" in reverse" if judgement.reversals[name] else "")


def _sorting(name: str, judgement: Judgement) -> str:
    return f"sorting by {_score(name, judgement)}"


def _why_unclear(judgement: Judgement, has_missing_codes: bool) -> str:
    findings, sheet = judgement.findings, judgement.sheets[0]
    if all(one.sortability is None for one in findings.values()):
        return f"Nothing could be tested: {findings['scale'].note}."
    if has_missing_codes:
        return "The data seem to hold codes for missing values, which hide any pattern."
    if judgement.gameable(has_missing_codes) is False:
        return "No one sort works on all the data sets, but many are gameable by themselves."
    if judgement.best_method() is None:
        return f"No game could be played, since regression fails: {sheet.problem}."
    if judgement.gameability is None:
        return (
            "Even in the true order, linear regression does hardly better than in a random one, so "
            "there is no gap for a game to close."
        )
    more = (
        "More data sets could tell."
        if len(judgement.sheets) > 1
        else "A suite of such data sets could tell."
    )
    if judgement.too_small:
        return f"The graph is too small to tell: even a perfect sorting could be chance. {more}"
    name = max(
        findings,
        key=lambda name: (
            could_matter(findings[name]),
            name == judgement.best["raw"][0],
            findings[name].gain or 0,
        ),
    )
    gain = findings[name].gain or 0
    if not could_matter(findings[name]):
        unmeasured = listed([GAMES[name].order for name in judgement.unmeasured()])
        return f"No game that could be played gains much, but {unmeasured} could not be."
    doubt = (
        "that could be chance"
        if gain >= LEAST_GAIN
        else f"these data cannot rule out {LEAST_GAIN:.0%}"
    )
    closes = f"{_sorting(name, judgement)} closes {max(gain, 0):.0%} {_GAP}"
    return f"Here {closes}, but {doubt}. {more}"


def _headline(record: Record, judgement: Judgement, has_missing_codes: bool) -> str:
    best = judgement.best["raw"][0]
    if record.gameable is None or best is None:
        return f"Cannot tell. {_why_unclear(judgement, has_missing_codes)}"
    if judgement.needs_no_order():
        return (
            "Not gameable by sorting: time directs every true edge, and lagged regression finds "
            "them as well in a random order as in the true one."
        )
    if not record.gameable:
        return (
            f"Not gameable by any game that varsort knows (gameability {record.gameability:.2f}): "
            f"none closes {LEAST_GAIN:.0%} {_GAP}."
        )
    interval = record.findings[best].gain_interval
    within = "; 95% interval {:.2f} to {:.2f}".format(*interval) if interval else ""
    # The highest gain may be luck, and the verdict rests on a game that has evidence.
    flagged = {name: one.gain or 0 for name, one in record.findings.items() if one.gameable}
    proven = best if best in flagged else max(flagged, key=flagged.__getitem__)
    return (
        f"Gameable (gameability {record.gameability:.2f}{within}): {_sorting(proven, judgement)} "
        f"closes {flagged[proven]:.0%} {_GAP}."
    )


def _on_bar(record: Record) -> list[str]:
    if (best := record.best_game) is None:
        return []
    metric, suffix = record.judged_by, PRUNED if best.method.endswith(PRUNED) else ""
    distance = DISTANCES[metric]
    chance, true = (getattr(record.result(one + suffix), metric) for one in (RANDOM, TRUE))
    shd, of_empty = getattr(best, distance), getattr(record.result(EMPTY), distance)
    title = "Summary SHD" if distance == "summary_shd" else "SHD"
    about = "about " if best.n_targets else ""
    words = (
        f'The bar to beat is "{best.method}": {METRICS[metric].title} '
        f"{about}{getattr(best, metric):.2f} "
        f"(random order {chance:.2f}, true order {true:.2f}) and {title} {about}{count(shd)}."
    )
    if shd == 0 and not about:
        return [
            f"{words} It recovers the graph exactly, where the empty graph has {title} "
            f"{count(of_empty)}."
        ]
    if shd < of_empty:
        return [f"{words} The empty graph has {title} {count(of_empty)}."]
    return [
        f"{words} But the empty graph has {title} {count(of_empty)}, so by SHD it is the bar, and "
        "a low SHD shows little here."
    ]


def _on_search(record: Record) -> list[str]:
    """Data seldom show every direction, so a search is judged by its equivalence class."""
    found = next((one.f1_cpdag for one in record.results if one.method == SEARCH), None)
    if found is None or record.best_game is None:
        return []
    outcome = (
        "It can be solved without games" if found >= SOLVED else "A linear search does not solve it"
    )
    return [f"{outcome}: a search over orders finds the equivalence class with F1 {found:.2f}."]


def _gains(found: dict[str, float], judgement: Judgement) -> str:
    first, *others = sorted(found, key=lambda name: -found[name])[:3]
    words = f"{_sorting(first, judgement)} gains {found[first]:.2f}"
    return listed([words, *(f"{_score(name, judgement)} {found[name]:.2f}" for name in others)])


def _on_causes(record: Record, judgement: Judgement) -> list[str]:
    flagged = {name: one for name, one in record.findings.items() if one.gameable}
    sentences = []
    for cause, subject in _MENDABLE.items():
        found = {name: one.gain or 0 for name, one in flagged.items() if one.cause == cause}
        if found:
            remedy = flagged[max(found, key=found.__getitem__)].remedy
            sentences.append(f"The author can mend {subject}: {_gains(found, judgement)}. {remedy}")
    left = {
        name: one.gain_standardized or 0
        for name, one in flagged.items()
        if one.cause == "graph" and (one.gain_standardized or 0) >= LEAST_GAIN
    }
    if left:
        when = "" if record.is_standardized else "even on standardized data, "
        remedy = GAMES["learned"].remedy
        sentences.append(
            f"The graph and its weights give the order away: {when}{_gains(left, judgement)}. "
            f"{remedy}"
        )
    return sentences


def _on_trend(name: str, finding: Finding) -> str:
    trend = "rises" if (finding.edge_sortability or 0) > 0.5 else "falls"
    return f"{GAMES[name].order} {trend} (sortability {finding.sortability:.2f})"


def on_benchmark(record: Record, judgement: Judgement, has_missing_codes: bool) -> list[str]:
    sentences = [_headline(record, judgement, has_missing_codes)]
    if record.gameable or not has_missing_codes:
        sentences += _on_bar(record) + _on_search(record)
    if record.gameable:
        return sentences + _on_causes(record, judgement)
    trends = {name: one for name, one in record.findings.items() if follows_edges(one)}
    if trends:
        strongest = sorted(
            trends, key=lambda name: -abs((trends[name].edge_sortability or 0) - 0.5)
        )[:3]
        words = listed([_on_trend(name, trends[name]) for name in strongest])
        sentence = f"Along the causal order, {words}, by more than chance."
        if record.gameable is False:
            sentence += " It helps sorting too little to matter."
        elif record.gameability is None:
            sentence += f" {trends[strongest[0]].remedy}"
        sentences.append(sentence)
    return sentences


def on_samples(records: Sequence[AuditRecord]) -> list[str]:
    counts = {one.n_targets for record in records for one in record.results if one.n_targets}
    parts = []
    if counts:
        amount = f"{min(counts):,}" + (f" to {max(counts):,}" if len(counts) > 1 else "")
        parts.append(f"some figures of the games come from a sample of {amount} target nodes")
    if any(one.interval for record in records for one in record.findings.values()):
        parts.append("sortabilities come from a sample of the pairs that they count")
    if not parts:
        return []
    more = " A larger n_targets (--targets) makes those more exact." if counts else ""
    return [f"To save time, {', and '.join(parts)}.{more}"]


def _on_series(record: AuditRecord, is_summary: bool) -> str:
    words = f"This is a time series, so the games also regress on lags up to {record.max_lag}."
    if is_summary:
        return f"{words} The truth gives no lags, so graphs are compared as summary graphs."
    if record.judged_by == "summary_f1":
        return f"{words} The truth has no edge at lag 0, so games are judged by the summary graph."
    return words


def on_data_set(record: AuditRecord, sheet: Sheet) -> list[str]:
    if record.varsortability is None:
        return []
    sentences, deviations = [], record.standard_deviations
    if record.is_standardized:
        sentences.append("The data are standardized, so their variances reveal nothing.")
    elif max(deviations) < 1.0005 * min(deviations) and follows_edges(record.findings["scale"]):
        sentences.append(
            "The data look standardized, but the last digits of their variances still follow the "
            "causal order, as after dividing by the deviation plus a small constant."
        )
    if sheet.lagged is not None:
        sentences.append(_on_series(record, sheet.lagged.max_lag is None))
    elif sheet.judged_by != "f1":
        sentences.append(
            "The truth has undirected edges, so sortability counts only its directed ones, and "
            "graphs are compared by equivalence class."
        )
    elif record.causal_order is None:
        sentences.append(
            f"The true graph is cyclic, so sortability counts {record.measure}, and SID is "
            "undefined."
        )
    return sentences
