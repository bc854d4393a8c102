"""PPI++ as the manual writes it, to hold the marts and the estimators against."""

from math import isnan
from statistics import fmean, variance


def naive_corrected(grades, labels):
    """A label of None or NaN is an item that nobody labelled."""
    items = [
        (float(f), None if y is None or isnan(y) else y)
        for f, y in zip(grades, labels, strict=True)
    ]
    pairs = [(f, y) for f, y in items if y is not None]
    others = [g for g, y in items if y is None]
    mean_f, mean_y = (fmean(column) for column in zip(*pairs, strict=True))
    spread = variance(f for f, _ in items)
    if not (others and spread):
        return mean_y
    covariance = fmean((y - mean_y) * (f - mean_f) for f, y in pairs)
    weight = min(max(covariance / ((1 + len(pairs) / len(others)) * spread), 0), 1)
    return weight * fmean(others) + fmean(y - weight * f for f, y in pairs)
