"""Measure peak memory, each case in a new process (Linux only).

python -m benchmarks.memory
"""

import re
import subprocess
import sys

# Reading the map first makes its pages resident, so that only varsort's own memory is measured.
MAPPED = """
import tempfile
model = varsort.random_model(graph := varsort.random_dag(50, seed=1), seed=1)
X = numpy.memmap(tempfile.TemporaryFile(), float, "w+", shape=(10**7, 50))
for i in range(1000):
    X[i * 10**4 : (i + 1) * 10**4] = model.sample(10**4, seed=i)
"""
MANY_CALLS = """
def repeat(count):
    for seed in range(count):
        X, graph = varsort.simulate(5, 30, edges_per_node=1, seed=seed)
        graph = varsort.Graph(graph.to_numpy(), list("abcde"))
        for score in varsort.varsortability, varsort.r2_sortability, varsort.cev_sortability:
            score(varsort.standardize(X), graph)
        for learn in varsort.sortnregress, varsort.greedy_search:
            varsort.compare(graph, learn(X, full_output=True)[0])
        varsort.notears(X[:, :2], full_output=True, forbidden=[(0, 1)])
        varsort.golem(varsort.linear_model(graph).covariance(), n_steps=1, w_threshold=0)
        try:
            varsort.sid(graph, graph + graph.T)
        except ValueError:
            pass
"""

# name: (set-up, measured code, limit in bytes above what the set-up holds)
CASES = {
    "sortnregress d=2000 n=5000, beyond the input": (
        "X, _ = varsort.simulate(2000, 5000, seed=1); varsort.sortnregress",
        "varsort.sortnregress(X)",
        5 * 8 * 2000**2,
    ),
    "simulate and varsortability d=1000000 n=100": (
        "",
        "varsort.varsortability(*varsort.simulate(10**6, 100, seed=1))",
        2e9,
    ),
    "iscm model and sample d=100000 n=100": (
        "",
        "varsort.simulate(10**5, 100, scaling='iscm', seed=1)",
        2e9,
    ),
    "sortnregress and varsortability on 4 GB, memory-mapped (n=10000000 d=50)": (
        MAPPED,
        "varsort.varsortability(X, graph); varsort.sortnregress(X)",
        50e6,
    ),
    "growth over 100000 calls of each function": (
        f"{MANY_CALLS}\nrepeat(2000)",
        "repeat(100_000)",
        5e6,
    ),
    "notears d=500, beyond the input": (
        "X, _ = varsort.simulate(500, 1000, seed=1); varsort.notears",
        "import warnings; warnings.simplefilter('ignore'); varsort.notears(X, time_limit=5)",
        45 * 8 * 500**2,
    ),
}


def peak_bytes(name):
    setup, code, _ = CASES[name]
    show = "print(open('/proc/self/status').read())"
    script = "\n".join(["import numpy, varsort", setup, show, code, show])
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    before = re.findall(r"VmRSS:\s*(\d+)", output)[0] if setup else 0
    return 1024 * (int(re.findall(r"VmHWM:\s*(\d+)", output)[-1]) - int(before))


if __name__ == "__main__":
    print("| Work | Peak | Limit |\n| --- | --- | --- |")
    for name, (*_, limit) in CASES.items():
        print(f"| {name} | {peak_bytes(name) / 1e6:.0f} MB | {limit / 1e6:.0f} MB |")
