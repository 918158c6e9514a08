"""Measure peak memory, each case in a new process (Linux only).

python -m benchmarks.memory
"""

import re
import subprocess
import sys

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
