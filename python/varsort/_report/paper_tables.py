"""The tables of a sweep's report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._audit.records import LEAST_GAIN
from .._evaluate.metrics import METRICS
from .._sweep.groups import codes_of, first_places
from .._sweep.versus import known_direction
from .text import UNDEFINED, Strong, TextTable, figure
from .wording import number_text, short_name, title_of, value_text

_SIGNS = {"better": "beats", "worse": "loses", "tie": "ties", "cannot tell": "unclear"}
_VERDICTS = {True: "yes", False: "no", None: "cannot tell"}


class Table(NamedTuple):
    #: Of its files.
    name: str
    title: str
    caption: str
    cells: TextTable


def _labels(frame: Any, columns: Sequence[str]) -> list[list[str]]:
    texts = [[value_text(one, value) for value in frame[one].tolist()] for one in columns]
    return [list(row) for row in zip(*texts, strict=True)]


def _spread(frame: Any, labels: list[str], across: str, cells: Sequence[str]) -> TextTable:
    """A row for each value of `labels`, and a column for each of `across`."""
    rows, columns = codes_of(frame, labels), codes_of(frame, [across])
    headers = list(map(str, frame[across].unique()))
    table = [one + [""] * len(headers) for one in _labels(frame.iloc[first_places(rows)], labels)]
    for row, column, cell in zip(rows.tolist(), columns.tolist(), cells, strict=True):
        table[row][len(labels) + column] = cell
    return TextTable([*map(short_name, labels), *headers], table, len(labels))


def _mean_cells(summary: Any, metric: str, is_best: Any) -> Iterator[str]:
    columns = [
        metric,
        f"{metric}_high",
        f"{metric}_low",
        f"{metric}_runs",
        "runs",
        "ok",
        "timed_out",
    ]
    parts = [*(summary[column].tolist() for column in columns), is_best.tolist()]
    for mean, high, low, n_behind, runs, ok, timed_out, is_bold in zip(*parts, strict=True):
        if ok == 0 and n_behind == 0:
            yield f"all {runs} failed"
            continue
        text = number_text(mean, metric)
        if high == high:
            text += f" ± {number_text((high - low) / 2, metric, mean)}"
        if metric == "seconds" and timed_out:
            text = f"≥ {text}"
        if ok < runs:
            text += f" ({ok}/{runs})†"
        elif 0 < n_behind < runs:
            text += f" ({n_behind}/{runs})"
        yield Strong(text) if is_bold else text


def means_table(summary: Any, settings: list[str], metric: str, name: str) -> Table:
    labels, is_lower = [*settings, "data"], known_direction(metric)
    is_whole = (summary[f"{metric}_runs"] == summary.runs) & (summary.ok == summary.runs)
    whole = summary[metric].where(is_whole & (is_lower is not None))
    best = whole.groupby(codes_of(summary, labels)).transform("min" if is_lower else "max")
    is_best = (whole == best) & (summary.learner.nunique() > 1)
    cells = list(_mean_cells(summary, metric, is_best))
    least, most = summary.runs.min(), summary.runs.max()
    caption = f"Means over {least if least == most else f'{least} to {most}'} runs"
    caption = caption if most > 1 else "One run each"
    has_intervals = summary[f"{metric}_high"].notna().any()
    caption += ", ± half the width of the 95% interval." if has_intervals else "."
    if is_best.any():
        caption += (
            f" The {'lowest' if is_lower else 'highest'} mean that rests on every run is bold."
        )
    if any("/" in cell for cell in cells):
        caption += " (k/n) means that only k of n runs have a figure"
        caption += (
            ", and † that some failed or were stopped."
            if (summary.ok < summary.runs).any()
            else "."
        )
    if metric == "seconds" and summary.timed_out.any():
        caption += " A run that was stopped counts at its time limit."
    if metric in METRICS and summary[metric].isna().any():
        caption += f" {UNDEFINED} is undefined for that learner's output."
    return Table(name, title_of(metric), caption, _spread(summary, labels, "learner", cells))


def versus_table(pairs: Any, settings: list[str], learner: str, name: str, scope: str) -> Table:
    metric = pairs.metric.iloc[0]
    columns = ["difference", "wins", "losses", "outcome", "failed", "rival_failed"]
    cells = []
    for difference, wins, losses, outcome, failed, rival_failed in pairs[columns].to_numpy():
        text = "+" * (difference > 0) + number_text(difference, metric)
        text += f" ({wins}:{losses})" + "†" * bool(failed or rival_failed)
        text += "*" * (outcome in ("better", "worse"))
        cells.append(
            UNDEFINED if outcome == "undefined" else Strong(text) if outcome == "better" else text
        )
    labels = [*settings, "data", *["learner"] * (pairs.learner.nunique() > 1)]
    caption = (
        f"The mean {title_of(metric)} of {learner} less that of each other learner, on the same "
        "data sets, with its wins and losses. * marks p ≤ 0.05 in a paired t-test, after Holm's "
        f"correction over this table, and bold that {learner} is then the better."
    )
    if (pairs.test == "sign").any():
        caption += " A sign test serves where differences do not vary, or runs failed."
    if pairs.failed.any() or pairs.rival_failed.any():
        caption += " † Some runs failed. Each counts as a loss, and is not in the mean."
    title = f"{learner} against the others{scope}: {title_of(metric)}"
    return Table(name, title, caption, _spread(pairs, labels, "rival", cells))


def gameability_table(standings: Any, sortability: Any, settings: list[str]) -> Table:
    labels = [*settings, "data"]
    gains = standings.drop_duplicates(labels).merge(sortability, how="left", on=labels)
    columns = ["gameability", "gameability_low", "gameability_high", "varsortability"]
    rows = [
        [
            *names,
            _VERDICTS[one["gameable"]],
            one["best_game"] or UNDEFINED,
            figure(gain, 2),
            f"{low:.2f} to {high:.2f}" if low < high else UNDEFINED,
            figure(sortable, 2),
            str(one["data_sets"]),
        ]
        for names, one, (gain, low, high, sortable) in zip(
            _labels(gains, labels),
            gains[["gameable", "best_game", "data_sets"]].to_dict("records"),
            gains[columns].to_numpy(float).tolist(),
            strict=True,
        )
    ]
    titles = ["Gameable", "Best game", "Gain", "95% interval", "Varsortability", "Data sets"]
    caption = (
        "A game sorts the nodes by a cheap score, and regresses each on those before it. Its gain "
        "is the share of the gap in F1, from a random order to the true one, that it closes. A "
        f"setting is gameable if the best game clearly beats a random order and gains {LEAST_GAIN}."
    )
    cells = TextTable([*map(short_name, labels), *titles], rows, len(labels) + 2)
    return Table("gameability", "How gameable each setting is", caption, cells)


def games_table(standings: Any, settings: list[str]) -> Table:
    marks = {"f1": "", "f1_cpdag": " C", "auprc": " R"}
    columns = ["outcome", "mean", "rival_mean", "metric", "failed"]
    cells = []
    for outcome, ours, theirs, metric, failed in standings[columns].to_numpy():
        text = f"{_SIGNS.get(outcome)} ({figure(ours, 2)}, {figure(theirs, 2)}{marks[metric]})"
        text += "†" * bool(failed)
        cells.append(
            UNDEFINED if outcome == "undefined" else Strong(text) if outcome == "better" else text
        )
    caption = (
        "Whether each learner beats the best game, with the mean F1 of the learner and of the "
        "game. The tests are paired, with Holm's correction over each learner's settings."
    )
    used = set(standings.metric)
    caption += " C: by the F1 of equivalence classes." * ("f1_cpdag" in used)
    caption += " R: a ranking, by its AUPRC." * ("auprc" in used)
    if standings.failed.any():
        caption += " † Some runs failed. Each counts as a loss, and is not in the means."
    table = _spread(standings, [*settings, "data"], "learner", cells)
    return Table("versus_games", "The learners against the best game", caption, table)


def sortability_table(summary: Any, settings: list[str], names: Sequence[str]) -> Table:
    labels = [*settings, "data"]
    figures = np.asarray(summary[list(names)], float).tolist()
    rows = [
        [*texts, *(figure(value, 2) for value in values)]
        for texts, values in zip(_labels(summary, labels), figures, strict=True)
    ]
    headers = [*map(short_name, labels), *(name.removesuffix("_sortability") for name in names)]
    caption = "How well each score follows the causal order, as a mean. 0.5 is chance."
    return Table("sortability", "Sortability", caption, TextTable(headers, rows, len(labels)))


def failures_table(results: Any, runs: Mapping[str, int]) -> Table:
    failed = results[results.status != "ok"].groupby(["learner", "status"], sort=False).message
    rows = [
        [learner, status, messages.iloc[0][:80], f"{len(messages)} of {runs[learner]}"]
        for (learner, status), messages in failed
    ]
    caption = "The runs that gave no estimate."
    cells = TextTable(["Learner", "Status", "First message", "Runs"], rows, 3)
    return Table("failures", "Failures", caption, cells)
