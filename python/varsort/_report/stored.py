"""Audits as plain values and JSON, in each format that was released."""

from __future__ import annotations

import json
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from .._audit.records import FORMAT_VERSION, Contrast, Finding, Record, Result, SuiteRecord
from .._files.paths import PathLike, reading

if TYPE_CHECKING:
    from .audit import Audit
    from .suite import SuiteAudit

# Its "gameable" had no size and no "cannot tell", so an audit of format 1 is saved as one again.
_FORMAT_1 = {
    "audit": "format_version varsortability varsortability_interval cev_sortability measure "
    "gameable "
    "too_small verdict findings results n_samples n_nodes n_edges is_standardized names "
    "causal_order standard_deviations r2_scores true_edges estimated_edges seed version",
    "finding": "sortability p_value p_adjusted significant baseline beats_random gameable note",
    "result": "method kind data shd sid precision recall f1 spread n_runs note",
}

_SINCE_FORMAT_3 = (
    "summary_shd",
    "summary_f1",
    "n_targets",
    "intervals",
    "is_autocorrelated",
    "max_lag",
    "sortability_by_lag",
)


def as_plain(record: Record) -> dict[str, Any]:
    def entries(part: Any, kind: str) -> dict[str, Any]:
        is_first = record.format_version == 1
        names = _FORMAT_1[kind].split() if is_first else [field.name for field in fields(part)]
        newer = _SINCE_FORMAT_3 if record.format_version < 3 else ()
        return {name: getattr(part, name) for name in names if name not in newer}

    plain = {"format_version": record.format_version} | entries(record, "audit")
    plain["findings"] = {name: entries(one, "finding") for name, one in record.findings.items()}
    plain["results"] = [entries(one, "result") for one in record.results]
    if isinstance(record, SuiteRecord):
        plain["comparisons"] = [entries(one, "contrast") for one in record.comparisons]
        plain["audits"] = list(map(as_plain, record.audits))
    return plain


def as_json(record: Record) -> str:
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}"
        for key, value in as_plain(record).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def as_fields(stored: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a record. A suite's audits are left as they are."""
    version = stored.get("format_version")
    if version not in range(1, FORMAT_VERSION + 1):
        raise ValueError(
            f"this varsort reads audits of format_version 1 to {FORMAT_VERSION}, got {version!r}"
        )
    found = dict(stored)
    found["findings"] = {name: Finding(**entry) for name, entry in stored["findings"].items()}
    found["results"] = [Result(**entry) for entry in stored["results"]]
    if "comparisons" in stored:
        found["comparisons"] = [Contrast(**entry) for entry in stored["comparisons"]]
    return found


def read_audit(path: PathLike) -> Audit | SuiteAudit:
    """Open an audit, or a suite's, that ``to_json`` or ``varsort audit --json`` wrote."""
    from .audit import Audit

    with reading(path) as file:
        stored = json.loads(file.read_bytes())
        if "audits" not in stored:
            return Audit.from_dict(stored)
        from .suite import SuiteAudit

        return SuiteAudit.from_dict(stored)
