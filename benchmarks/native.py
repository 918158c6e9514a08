"""Builds a program of benchmarks/cpp against the installed wheel's library."""

import subprocess
from pathlib import Path

import varsort

HERE = Path(__file__).parent


def compile_program(name, folder, *flags):
    library = Path(varsort.get_cmake_dir()).parents[1] / f"libvarsort_{varsort.instruction_set()}.a"
    program = Path(folder, name)
    command = ["c++", "-std=c++17", "-O2", "-pthread", "-I", varsort.get_include(), *flags]
    subprocess.run([*command, HERE / "cpp" / f"{name}.cpp", library, "-o", program], check=True)
    return program
