"""Benchmark sweeps: a grid of simulations against a list of learners."""
