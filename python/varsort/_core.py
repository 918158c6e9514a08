"""The extension for the widest instruction set that this processor runs. Types: _core.pyi."""

import os
from importlib import import_module

from . import _probe

_supported = _probe.supported()
_chosen = os.environ.get("VARSORT_ISA") or _supported[-1]
if _chosen not in _supported:
    raise ImportError(
        f"VARSORT_ISA must be one of {', '.join(_supported)} on this processor, got {_chosen!r}"
    )
_extension = import_module(f"._core_{_chosen}", __package__)
globals().update({name: value for name, value in vars(_extension).items() if name[0] != "_"})
