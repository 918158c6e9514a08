"""Whether a benchmark can be gamed: the tests, the baselines, the verdict and the report."""
