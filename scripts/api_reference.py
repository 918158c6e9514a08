"""Run as: python scripts/api_reference.py > docs/reference/api.md"""

import inspect
import re

import varsort

INTRODUCTION = """\
# Python API

This page is made from the docstrings by `scripts/api_reference.py`.

`X` is n × d. `W[i, j] != 0` means i → j. The truth comes before the estimate.
[Inputs](inputs.md) lists what counts as data and as a graph. Three options recur:

| Option | Meaning |
| --- | --- |
| `n_threads` | By default `OMP_NUM_THREADS`, else the usable processors. It changes no result. |
| `progress` | `True` for a bar on stderr, or a function that takes the fraction done. |
| `seed` | An integer, a NumPy `Generator`, or `None` for a fresh one. |

Two functions that are given the same seed draw independent streams. Bad input raises `ValueError`
or `TypeError`, and a request that cannot fit raises `MemoryError`. Long calls stop on Ctrl-C.
"""


def signature(name, function):
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}"


def prose(documented):
    """A NumPy-style docstring as Markdown."""
    if isinstance(documented, (int, float, str, tuple, type(None))):
        return ""  # A field's default value has only the docstring of its type.
    text = inspect.cleandoc(documented.__doc__ or "").replace("``", "`")
    text = re.sub(r"(?m)^(\w+)\n-+\n", r"**\1**\n\n", text)
    text = re.sub(r"(?m)^([\w, ]+) : (.*)$", r"- `\1`: \2.", text)
    return re.sub(r"(?m)^(?!- |\*\*)(\S.*)\n(?=    )", r"- \1:\n", text).replace("\n    ", "\n  ")


def sections(name, thing, level):
    has_call = inspect.isroutine(thing) or name in ("Graph", "LaggedGraph", "Covariance")
    yield f"{'#' * level} `{name}`"
    if has_call:
        yield f"`{signature(name, thing)}`"
    if prose(thing):
        yield prose(thing)
    members = getattr(thing, "__all__", ())
    if inspect.isclass(thing) and not hasattr(thing, "_fields"):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("varsort")]
        members = dict.fromkeys(name for base in ours for name in vars(base) if name[0] != "_")
    for member in members:
        yield from sections(f"{name}.{member}", getattr(thing, member), level + 1)


def reference():
    parts = [INTRODUCTION.strip()]
    for name in sorted(varsort.__all__, key=str.lower):
        if name == "instruction_set":
            parts += [
                f"## `{name}`",
                f"`{name}()` gives the build in use: baseline, avx2 or avx512.",
            ]
        else:
            parts += sections(name, getattr(varsort, name), 2)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
