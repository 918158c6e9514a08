"""asv suites: varsort's time on each workload, and its speed-up over the NumPy reference."""

from pathlib import Path

from . import kernels, memory
from .compare import best_times
from .workloads import WORKLOADS


class Workloads:
    params = (list(WORKLOADS),)
    param_names = ("workload",)
    timeout = 600

    def setup(self, name):
        self.workload = WORKLOADS[name]()

    def time_varsort(self, name):
        self.workload.call()


class AgainstReference(Workloads):
    time_varsort = None

    def setup(self, name):
        super().setup(name)
        if "reference" not in self.workload.rivals:
            raise NotImplementedError  # asv's way to skip

    def track_share_of_reference_time(self, name):
        (ours, theirs), _ = best_times([self.workload.call, self.workload.rivals["reference"].call])
        return ours / theirs

    track_share_of_reference_time.unit = "ratio"


class Memory:
    params = (list(memory.CASES),)
    param_names = ("case",)
    timeout = 600

    def track_peak(self, name):
        return memory.peak_bytes(name)

    track_peak.unit = "bytes"


class Kernels:
    params = (kernels.KERNELS, kernels.SIZES)
    param_names = ("kernel", "d")

    def setup_cache(self):
        return str(kernels.compile_timer(Path.cwd()))

    def track_gain_over_eigen(self, timer, kernel, d):
        return kernels.gain(timer, kernel, d)

    track_gain_over_eigen.unit = "ratio"


def timeraw_import():
    return "import varsort"
