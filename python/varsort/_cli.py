"""The command line."""

from __future__ import annotations

import argparse
import json
import sys

import varsort


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="varsort")
    audit = parser.add_subparsers(required=True).add_parser("audit", help="audit a benchmark")
    audit.add_argument("files", nargs="*", metavar="DATA GRAPH")
    audit.add_argument("--example", action="store_true", help="simulate ER-2 with 50 nodes")
    audit.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    if len(options.files) != (0 if options.example else 2):
        parser.error("give DATA and GRAPH, or --example")
    try:
        if options.example:
            report = varsort.audit(*varsort.simulate(50, 1000, seed=0))
        else:
            from pandas import read_csv

            report = varsort.audit(*map(read_csv, options.files))
    except (OSError, TypeError, ValueError, MemoryError) as error:
        print(f"varsort: error: {error}", file=sys.stderr)
        return 1
    print(json.dumps(report.to_dict(), indent=2) if options.json else report)
    return 0
