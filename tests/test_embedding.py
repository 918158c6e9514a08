"""Builds cpp/examples outside the tree, in each of the three ways. CXX chooses the compiler."""

import os
import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest

import varsort

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def cmake(*arguments):
    subprocess.run(["cmake", *map(str, arguments)], check=True)


def build(source, folder, *settings):
    eigen = os.environ.get("VARSORT_TEST_EIGEN") or distribution("cmeel-eigen").locate_file(
        "cmeel.prefix"
    )
    cmake("-S", source, "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={eigen}", *settings)
    cmake("--build", folder)


def assert_examples_equal_python(folder, isa, *settings):
    build(
        shutil.copytree(ROOT / "cpp" / "examples", folder / "examples"), folder / "build", *settings
    )
    printed = "".join(
        subprocess.check_output(folder / "build" / name, text=True)
        for name in ("tour", "with_eigen")
    )
    figures = {name: values for name, *values in map(str.split, printed.splitlines())}
    assert figures.pop("instruction_set") == [isa]

    X, truth = varsort.simulate(10, 1000, seed=0)
    model = varsort.random_model(truth, mechanism="mlp", scaling="iscm", seed=0)
    expected = {
        "mlp_sample": [model.sample(5, seed=0)[4, 3]],
        "residual_norm": [np.linalg.norm(X - X @ varsort.sortnregress(X[:500]))],
    }
    for name in "varsortability", "r2_sortability", "cev_sortability", "relatives_sortability":
        expected[name] = [getattr(varsort, name)(X, truth)]
    for name in "sortnregress", "notears", "golem", "greedy_search":
        estimate = getattr(varsort, name)(X)
        expected[name] = [varsort.shd(truth, estimate), varsort.sid(truth, estimate)]
    assert figures.keys() == expected.keys()
    for name, values in figures.items():
        assert list(map(float, values)) == pytest.approx(expected[name], rel=1e-9), name


WIDEST = varsort._probe.supported()[-1]


@pytest.mark.parametrize(
    ("isa", "settings"),
    [("baseline", ["-DCMAKE_CXX_FLAGS=-O2 -march=native"]), (WIDEST, ["-DVARSORT_ISA=native"])],
)
def test_from_the_wheel_with_other_flags(tmp_path, isa, settings):
    assert Path(varsort.get_include(), "varsort", "varsort.hpp").is_file()
    assert_examples_equal_python(
        tmp_path, isa, f"-Dvarsort_DIR={varsort.get_cmake_dir()}", *settings
    )


@pytest.mark.timeout(600)
def test_as_a_subdirectory_and_then_installed(tmp_path):
    """One build of the core serves both ways."""
    inside, outside, prefix = (tmp_path / name for name in ("inside", "outside", "prefix"))
    settings = f"-DVARSORT_SOURCE={ROOT}", "-DVARSORT_ISA=native", "-DCMAKE_CXX_FLAGS=-ffast-math"
    assert_examples_equal_python(inside, WIDEST, *settings, "-DVARSORT_INSTALL=ON")
    cmake("--install", inside / "build", "--prefix", prefix)
    shutil.rmtree(inside)
    assert_examples_equal_python(
        outside, WIDEST, f"-Dvarsort_ROOT={prefix}", "-DCMAKE_CXX_FLAGS=-O2"
    )
