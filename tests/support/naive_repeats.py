"""pass@k and case health worked out the long way, from {system: {case: [values]}}."""

from itertools import combinations
from statistics import StatisticsError, correlation, mean


def chances(values, k, passing=1):
    """Try every choice of k attempts: how often does any pass, and how often do all?"""
    choices = list(combinations([value == passing for value in values], k))
    return mean(map(any, choices)), mean(map(all, choices))


def case_scores(systems):
    """Return {case: {system: the mean of its values}}."""
    scores = {}
    for system, cases in systems.items():
        for case, values in cases.items():
            known = [value for value in values if value is not None]
            scores.setdefault(case, {}).update({system: mean(known)} if known else {})
    return scores


def discrimination(scores, case):
    others = [own for name, own in scores.items() if name != case and len(own) > 1]
    leads = {
        system: [own[system] - mean(own.values()) for own in others if system in own]
        for system in scores[case]
    }
    compared = [system for system in leads if leads[system]]
    try:
        return correlation([scores[case][s] for s in compared], [mean(leads[s]) for s in compared])
    except StatisticsError:
        return None
