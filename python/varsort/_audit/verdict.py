"""A few plain sentences that follow from an audit's figures."""

from __future__ import annotations

from .._evaluate.metrics import Metric, metrics_in
from .._evaluate.scores import WORDING
from .records import RANDOM, AuditRecord, Finding, Result


def _shd(result: Result) -> str:
    return f"{round(result.shd or 0, 1):.10g}"


def _on_finding(audit: AuditRecord, name: str, finding: Finding) -> str:
    assert finding.sortability is not None
    words = WORDING[name]
    trend = "rises" if finding.sortability > 0.5 else "falls"
    fact = f"{words.subject} {trend} along the causal order (sortability {finding.sortability:.2f})"
    baseline = audit.result(finding.baseline or "")
    if baseline.shd is None:
        return f"{fact[0].upper()}{fact[1:]}, but sorting by it could not be scored."
    scores = f"SHD {_shd(baseline)} against {_shd(audit.result(RANDOM))}"
    if finding.gameable:
        return (
            f"This benchmark is gameable by {words.cause}: {fact}, and sorting by it beats a "
            f"random order ({scores}). {words.advice}"
        )
    aside = f" {words.advice}" if words.always_advises else ""
    return (
        f"{fact[0].upper()}{fact[1:]}, but sorting by it does not clearly beat a random order "
        f"({scores}).{aside}"
    )


def _is_beaten(result: Result, rival: Result, metric: Metric) -> bool:
    ours, theirs = getattr(result, metric.name), getattr(rival, metric.name)
    if ours is None or theirs is None:
        return False
    return bool(theirs < ours if metric.is_count else theirs > ours)


def _lost_on(result: Result, rivals: list[Result]) -> list[str]:
    """The empty graph often has the best SHD, and beating it says little."""
    return [
        metric.title
        for metric in metrics_in("verdict")
        if any(_is_beaten(result, rival, metric) for rival in rivals)
    ]


def _on_method(audit: AuditRecord, name: str) -> str:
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


def verdict(audit: AuditRecord, own_methods: list[str]) -> list[str]:
    findings = audit.findings
    tested = [
        WORDING[name].order for name, finding in findings.items() if finding.sortability is not None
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
