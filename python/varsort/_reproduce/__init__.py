"""The experiments of Reisach, Seiler and Weichwald (NeurIPS 2021), and four beyond them."""

# Each part's function. They load Matplotlib, which the other commands should not wait for.
PARTS = {
    "tables": "varsortability:tables",
    "learners": "contests:learners",
    "adapters": "contests:adapters",
    "chains": "chains:along_chains",
    "greedy": "contests:greedy",
    "scalings": "scalings:scalings",
    "simulators": "simulators:simulators",
    "balanced": "contests:balanced",
    "sizes": "varsortability:sizes",
}
