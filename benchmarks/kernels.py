"""Eigen's time over that of each small-matrix kernel of ours. It needs an installed wheel.

python -m benchmarks.kernels
"""

import subprocess
import tempfile

import varsort

from .compare import print_header, print_row
from .native import HERE, compile_program

KERNELS = ("multiply", "add_gram", "cholesky", "invert_transposed", "invert_in_place")
SIZES = (20, 50, 100, 200, 300, 500, 1000, 2000)
# The core's internal headers take the width of a vector from these.
FLAGS = {"baseline": [], "avx2": ["-mavx2"], "avx512": ["-mavx512f"]}


def compile_timer(folder):
    sources = HERE.parent / "cpp" / "src"
    return compile_program("kernels", folder, "-I", sources, *FLAGS[varsort.instruction_set()])


def gain(timer, kernel, d):
    ours, eigen = map(float, subprocess.check_output([timer, kernel, str(d)]).split())
    return eigen / ours


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        timer = compile_timer(name)
        print_header("Kernel", *(f"d = {d}" for d in SIZES))
        for kernel in KERNELS:
            print_row([kernel, *(f"{gain(timer, kernel, d):.2f}" for d in SIZES)])
