"""Where the wheel keeps the C++ library."""

from pathlib import Path

from . import _probe


def get_include() -> str:
    """The folder that holds ``varsort/varsort.hpp``."""
    return str(Path(_probe.__file__).with_name("include"))


def get_cmake_dir() -> str:
    """The value for CMake's ``varsort_DIR``, so that ``find_package(varsort)`` finds the wheel."""
    return str(Path(_probe.__file__).with_name("lib") / "cmake" / "varsort")
