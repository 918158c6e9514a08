"""Plots. Each function draws on `figure`, or on a new pyplot figure, and returns it."""

from ._report.audit_plots import along_order, gains, overview, raw_against_standardized
from ._report.curves import curves
from ._report.edge_plots import truth_against_estimate
from ._report.graph_plot import graph
from ._report.sweep_plots import benchmark

__all__ = [
    "along_order",
    "benchmark",
    "curves",
    "gains",
    "graph",
    "overview",
    "raw_against_standardized",
    "truth_against_estimate",
]
