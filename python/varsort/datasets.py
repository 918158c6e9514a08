"""Public data sets, downloaded once and checked against a checksum."""

from __future__ import annotations

import os
from typing import Any

from ._arguments import as_choice
from ._files.data import read_data
from ._graph import Graph

__all__ = ["load_sachs"]

_SACHS_URL = (
    "https://raw.githubusercontent.com/cmu-phil/example-causal-datasets/"
    "a23adc349a23fc34d258193b45c60522ca6355b4/real/sachs/data/sachs.2005.continuous.txt"
)
_SACHS_SHA256 = "a488589b0f021b2a261ff2c696a908c6823051b0d98693e0fa0e78bb12097063"
_SACHS_FILE = "sachs.2005.continuous.txt"
_SACHS_ROWS = {"observational": 853, "all": 7466}
_SACHS_NAMES = ["Raf", "Mek", "Plcg", "PIP2", "PIP3", "Erk", "Akt", "PKA", "PKC", "P38", "Jnk"]
_SACHS_CHILDREN = {
    "PKC": ["PKA", "Raf", "Mek", "Jnk", "P38"],
    "PKA": ["Raf", "Mek", "Erk", "Akt", "Jnk", "P38"],
    "Raf": ["Mek"],
    "Mek": ["Erk"],
    "Erk": ["Akt"],
    "Plcg": ["PIP2", "PIP3"],
    "PIP3": ["PIP2"],
}


def load_sachs(subset: str = "observational") -> tuple[Any, Graph]:
    """The protein signalling data of Sachs et al. (2005), and their 17-edge consensus graph.

    The file comes from cmu-phil/example-causal-datasets (CC0). It is kept in the folder
    ``VARSORT_CACHE``, or else in the user's cache. ``VARSORT_SACHS_URL`` names a mirror.

    Parameters
    ----------
    subset : {"observational", "all"}
        The 853 observational cells, or the 7466 of all nine conditions.

    Returns
    -------
    frame : pandas.DataFrame
    graph : Graph
    """
    import pooch

    n_rows = _SACHS_ROWS[as_choice("subset", subset, _SACHS_ROWS)]
    url = os.environ.get("VARSORT_SACHS_URL") or _SACHS_URL
    folder = os.environ.get("VARSORT_CACHE") or pooch.os_cache("varsort")
    try:
        cache = pooch.create(
            folder, "", registry={_SACHS_FILE: _SACHS_SHA256}, urls={_SACHS_FILE: url}
        )
        path = cache.fetch(_SACHS_FILE)
    except OSError as error:
        raise OSError(
            f"could not download the Sachs data ({type(error).__name__}). If this machine is "
            f"offline, fetch {url} elsewhere and put it in {folder}"
        ) from error
    frame = read_data(path).iloc[:n_rows].set_axis(_SACHS_NAMES, axis=1)
    edges = [(parent, child) for parent, children in _SACHS_CHILDREN.items() for child in children]
    return frame, Graph.from_edges(edges, _SACHS_NAMES)
