"""A few plain sentences that follow from an audit's figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .records import RANDOM, SCORE_WORDS, Finding, Result

if TYPE_CHECKING:
    from .._report.audit import Audit

_CAUSES = {"scale": "scale", "r2": "R²", "relatives": "graph shape", "column_order": "column order"}
_SUBJECTS = {
    "scale": "variance",
    "r2": "R²",
    "relatives": "the number of relatives",
    "column_order": "the column number",
}
_ADVICE = {
    "scale": "Report results on standardized data too.",
    "r2": "Standardizing does not remove this.",
    "relatives": (
        "This comes from the graph, not from the scale of the data, and holds for nearly "
        "any random DAG."
    ),
    "column_order": "Shuffle the columns.",
}


def _shd(result: Result) -> str:
    return f"{round(result.shd or 0, 1):.10g}"


def _on_finding(audit: Audit, name: str, finding: Finding) -> str:
    assert finding.sortability is not None
    trend = "rises" if finding.sortability > 0.5 else "falls"
    fact = (
        f"{_SUBJECTS[name]} {trend} along the causal order (sortability {finding.sortability:.2f})"
    )
    baseline = audit.result(finding.baseline or "")
    if baseline.shd is None:
        return f"{fact[0].upper()}{fact[1:]}, but sorting by it could not be scored."
    scores = f"SHD {_shd(baseline)} against {_shd(audit.result(RANDOM))}"
    if finding.gameable:
        return (
            f"This benchmark is gameable by {_CAUSES[name]}: {fact}, and sorting by it beats a "
            f"random order ({scores}). {_ADVICE[name]}"
        )
    aside = f" {_ADVICE[name]}" if name == "relatives" else ""
    return (
        f"{fact[0].upper()}{fact[1:]}, but sorting by it does not clearly beat a random order "
        f"({scores}).{aside}"
    )


def _lost_on(result: Result, rivals: list[Result]) -> list[str]:
    """The empty graph often has the best SHD, and beating it says little."""
    is_lost = {
        "SID": any(rival.sid is not None and rival.sid < (result.sid or 0) for rival in rivals),
        "F1": result.f1 is not None and any((rival.f1 or 0) > result.f1 for rival in rivals),
    }
    return [metric for metric in is_lost if is_lost[metric]]


def _on_method(audit: Audit, name: str) -> str:
    parts = []
    for result in audit.results:
        if result.method != name or result.kind == "baseline":
            continue
        where = "" if result.kind == "estimate" else f" on {result.data} data"
        if result.shd is None:
            parts.append(f"failed{where}")
            continue
        rivals = [
            r
            for r in audit.results
            if (r.kind, r.data) == ("baseline", result.data) and r.shd is not None
        ]
        best = min(rivals, key=lambda rival: rival.shd or 0)
        is_winner = result.shd < (best.shd or 0)
        outcome = "beats" if is_winner else "does not beat"
        lost = _lost_on(result, rivals) if is_winner else []
        parts.append(
            f"{outcome} the best baseline{where} in SHD "
            f"({_shd(result)} against {_shd(best)} for {best.method})"
            + (f", though a baseline does better in {' and '.join(lost)}" if lost else "")
        )
    return f"{name} {', and '.join(parts)}."


def verdict(audit: Audit, own_methods: list[str]) -> list[str]:
    findings = audit.findings
    tested = [
        SCORE_WORDS[name] for name, finding in findings.items() if finding.sortability is not None
    ]
    significant = sorted(
        (name for name in findings if findings[name].significant),
        key=lambda name: not findings[name].gameable,
    )
    sentences = [_on_finding(audit, name, findings[name]) for name in significant]
    if not tested:
        sentences.append(f"Nothing could be tested: {findings['scale'].note}.")
    elif audit.too_small:
        sentences.append(
            "The graph is too small to tell: even a perfect sorting of its nodes could be chance."
        )
    elif not significant:
        sentences.append(
            f"No score follows the causal order by more than chance ({', '.join(tested)})."
        )
        if audit.n_nodes < 20:
            sentences.append(
                f"With {audit.n_nodes} nodes, the graph is too small to tell any but a strong "
                "pattern from chance."
            )
    if tested and audit.is_standardized:
        sentences.append("The data are standardized, so their scale reveals nothing.")
    if tested and findings["r2"].sortability is None:
        sentences.append("R² is undefined for these data, so it was not tested.")
    if tested and audit.causal_order is None:
        sentences.append(
            f"The true graph is cyclic, so sortability counts {audit.measure}, and SID "
            "is undefined."
        )
    return sentences + [_on_method(audit, name) for name in own_methods]
