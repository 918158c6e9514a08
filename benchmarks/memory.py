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
