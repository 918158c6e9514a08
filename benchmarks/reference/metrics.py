"""Distances between adjacency matrices."""

import numpy as np


def shd(truth, estimate):
    differs = (truth != 0) != (estimate != 0)
    return int(np.triu(differs | differs.T).sum())
