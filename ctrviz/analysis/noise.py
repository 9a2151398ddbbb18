"""How much of a gap in AUC could be chance."""

import numpy as np
import pandas as pd
from scipy import stats


def auc_influence(clicks: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return each row's influence on the AUC. Their squares sum to its sampling variance.

    This is DeLong's method: a row's influence is how well it ranks against the other class,
    less the average. Subtracting two models' influence gives that of their difference.
    """
    among_all, influence = stats.rankdata(scores), np.empty(len(clicks))
    for members, sign in ((clicks, 1), (~clicks, -1)):
        below = (among_all[members] - stats.rankdata(scores[members])) / (
            ~members
        ).sum()
        influence[members] = sign * (below - below.mean()) / members.sum()
    return influence


def margin(values: np.ndarray | pd.Series) -> float:
    """Return the half-width of the 95% interval for a mean, over seeds or users."""
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def row_margin(influence: np.ndarray, groups: np.ndarray | None = None) -> float:
    """Return the half-width of the 95% interval over test rows, or whole groups of them."""
    totals = (
        influence if groups is None else np.bincount(pd.factorize(groups)[0], influence)
    )
    if len(totals) < 2:
        return np.inf
    variance = np.square(totals).sum() * len(totals) / (len(totals) - 1)
    return float(stats.t.ppf(0.975, len(totals) - 1) * np.sqrt(variance))
