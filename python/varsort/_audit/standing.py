"""How the user's methods stand against the best game, and what they lean on."""

from __future__ import annotations

from .._evaluate.data_set import FORMS
from .._evaluate.metrics import METRICS
from .methods import JUDGES
from .records import EMPTY, PRUNED, RANDOM, SEARCH, TRUE, Contrast, Record, Result

# A method leans on something if it loses this much without it, and more than luck explains.
_LEAST_LOSS = 0.1
# Two draws differ by this many standard deviations of one, less than once in twenty times.
_LUCK_MARGIN = 2.8
_TRIALS = {
    "reversed": ("the scale", "with the scale reversed"),
    "shuffled": ("the column order", "with the columns shuffled"),
}
_TWINS = {"NOTEARS": "notears", "DYNOTEARS": "dynotears", SEARCH: "order_search"}
_LEANINGS = {"reversed": "scale", "shuffled": "column order"}


def count(value: float | None) -> str:
    return f"{round(value or 0, 1):.10g}"


def runs_of(record: Record, method: str) -> dict[str, Result]:
    return {
        one.data: one for one in record.results if one.method == method and one.kind != "baseline"
    }


def entrants(record: Record) -> list[str]:
    """The learners and estimates, without those of the audit's own that the user ran too."""
    names = list(dict.fromkeys(one.method for one in record.results if one.kind != "baseline"))
    return [
        name for name in names if _TWINS.get(name) not in names or name in (record.leans_on or ())
    ]


def judge_of(record: Record, method: str) -> str | None:
    """The metric that suits all of a method's outputs."""
    used = [one.judged_by for one in runs_of(record, method).values() if one.judged_by]
    return max(used, key=JUDGES.index, default=None)


def best_game(record: Record, form: str, metric: str) -> Result | None:
    """The game that does best by this metric on this form of the data."""
    games = [
        one
        for one in record.results
        if (one.kind, one.data) == ("baseline", form)
        and one.method.removesuffix(PRUNED) not in (EMPTY, RANDOM, TRUE)
    ]
    # A sample of targets gives only some metrics, and a weaker game must not pass for the best.
    leader = max(games, key=lambda one: getattr(one, record.judged_by) or 0, default=None)
    if leader and leader.n_targets and getattr(leader, metric) is None:
        return None
    games = [one for one in games if getattr(one, metric) is not None]
    # In a suite, a mean over fewer data sets is no fair bar.
    return max(
        games,
        key=lambda one: (one.n_runs, getattr(one, metric), one.method == record.best_method),
        default=None,
    )


def _losses(record: Record, method: str) -> dict[str, tuple[float, float]]:
    """For each change to the data that it ran on, the method's figure before and after."""
    runs, metric = runs_of(record, method), judge_of(record, method)
    figures = {data: getattr(one, metric or "f1") for data, one in runs.items()}
    return {
        data: (figures["raw"], figures[data])
        for data in _TRIALS
        if figures.get("raw") is not None and figures.get(data) is not None
    }


def leanings(record: Record, methods: list[str], luck: float) -> dict[str, list[str]]:
    least = max(_LEAST_LOSS, _LUCK_MARGIN * luck)
    return {
        method: [
            _LEANINGS[data] for data, (before, after) in losses.items() if before - after >= least
        ]
        for method in methods
        if (losses := _losses(record, method))
    }


def _on_leaning(record: Record, method: str, title: str) -> str:
    sentences, steady = [], []
    for data, (before, after) in _losses(record, method).items():
        subject, change = _TRIALS[data]
        figures = f"{change}, its {title} goes from {before:.2f} to {after:.2f}"
        if _LEANINGS[data] in (record.leans_on or {})[method]:
            sentences.append(f"It leans on {subject}: {figures}.")
        elif abs(before - after) >= _LEAST_LOSS:
            sentences.append(f"{figures[0].upper()}{figures[1:]}.")
        else:
            steady.append(change)
    for data, result in runs_of(record, method).items():
        if data in _TRIALS and "failed: " in (result.note or "") and result.judged_by is None:
            sentences.append(f"It failed {_TRIALS[data][1]}.")
    if steady:
        sentences.append(f"It does about as well {' and '.join(steady)}.")
    return " ".join(sentences)


def _outcome(ours: float, theirs: float, contrast: Contrast | None) -> str:
    if abs(ours - theirs) < 0.005:
        return "ties with"
    if ours < theirs:
        return "does not beat"
    is_clear = contrast is None or (contrast.p_adjusted or 1) <= 0.05
    return "beats" if is_clear else "does not clearly beat"


def on_method(record: Record, method: str, contrasts: list[Contrast] | None = None) -> str:
    runs, metric, parts = runs_of(record, method), judge_of(record, method), []
    if metric is None:
        has_failed = not any(one.is_scored for one in runs.values())
        return f"{method} failed." if has_failed else f"{method} has no F1 against this truth."
    title = METRICS[metric].title
    for form in filter(runs.__contains__, FORMS):
        result, rival = runs[form], best_game(record, form, metric)
        where = "" if result.kind == "estimate" or record.is_standardized else f" on {form} data"
        if form == "standardized" and record.is_standardized:
            continue
        if (ours := getattr(result, metric)) is None:
            parts.append(f"failed{where}")
        elif rival is None:
            parts.append(f"has {title} {ours:.2f}{where}, where no game could be scored")
        else:
            paired = (
                one
                for one in contrasts or ()
                if (one.method, one.rival, one.data) == (method, rival.method, form)
            )
            outcome = _outcome(ours, getattr(rival, metric), next(paired, None))
            ends = (rival.intervals or {}).get(metric)
            if ends and ends[0] <= ours <= ends[1]:
                outcome = "is within the sampling error of"
            figures = f"{title} {ours:.2f} against {getattr(rival, metric):.2f}"
            empty = record.result(EMPTY, form).shd
            if metric == "f1" and outcome == "beats" and result.shd >= empty:
                figures += f"; but SHD {count(result.shd)} against the empty graph's {count(empty)}"
            parts.append(f"{outcome} the best game{where} ({figures})")
    by_class = " Its output is judged by its equivalence class." if metric == "f1_cpdag" else ""
    return (
        f"{method} {', and '.join(parts)}.{by_class} {_on_leaning(record, method, title)}".rstrip()
    )
