"""Who is connected to whom: only those can be placed on one scale."""

from __future__ import annotations

import numpy as np

from scorehouse.stats.arrays import Flags, Floats, Integers, ordered_sum_by, sum_by

_SETTLED = 1e-16  # what may be left unexplained, as a share of the totals
_STEPS_A_NODE = 1000  # one would do, but for rounding


def link_matrix(a: Integers, b: Integers, weight: Floats, size: int) -> Floats:
    """Return the square matrix that holds each weight in row a, column b."""
    return ordered_sum_by(a * size + b, weight, size * size).reshape(size, size)


def components(leads_to: Flags) -> Integers:
    """Return each node's strongly connected component, or 0 for a node that is alone.

    Components are numbered from 1, the largest first, then by their first node.
    """
    size = len(leads_to)
    if size == 0:
        return np.zeros(0, dtype=np.int64)
    reaches = leads_to | np.eye(size, dtype=bool)
    while not reaches.all():
        steps = reaches.astype(np.float32)
        further = steps @ steps > 0
        if np.array_equal(further, reaches):
            break
        reaches = further
    first_member = (reaches & reaches.T).argmax(axis=1)
    members = np.bincount(first_member, minlength=size)
    number = np.empty(size, dtype=np.int64)
    number[np.argsort(-members, kind="stable")] = np.arange(1, size + 1)
    return np.where(members[first_member] > 1, number[first_member], 0)


def members_of_each(component: Integers) -> list[Integers]:
    """Return the nodes of each numbered component."""
    return [np.flatnonzero(component == number) for number in np.unique(component[component > 0])]


def laplacian(weights: Floats) -> Floats:
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix


def solve_centred(weights: Floats, totals: Floats) -> Floats:
    """Solve laplacian(weights) @ x = totals for the x with mean 0, on a connected graph."""
    matrix = laplacian(weights)
    # A constant added to every entry fixes the mean and leaves the differences alone.
    anchored = matrix + matrix.trace() / len(matrix) ** 2
    solution: Floats = np.linalg.solve(anchored, totals - totals.mean(axis=0))
    solution -= solution.mean(axis=0)
    return solution


def solve_on_links(a: Integers, b: Integers, weight: Floats, totals: Floats) -> Floats:
    """Return `solve_centred` within each group of linked nodes, and 0 for a node that is alone.

    Conjugate gradients need only the links, where a matrix would grow with the nodes squared.
    """
    size = len(totals)
    group = linked_groups(a, b, size) - 1
    members = np.bincount(group)
    order = np.lexsort((weight, b, a))  # so that the sums do not depend on the order given
    a, b, weight = a[order], b[order], weight[order]
    degree = sum_by(a, weight, size) + sum_by(b, weight, size)
    degree[degree == 0] = 1

    def centred(values: Floats) -> Floats:
        means: Floats = sum_by(group, values, len(members)) / members
        return values - means[group]

    # Rounding leaves a constant in the residual, which no step could remove.
    solution, direction, residual = np.zeros(size), np.zeros(size), centred(centred(totals))
    goal, last_misfit = _SETTLED * np.abs(totals / degree).max(initial=0), np.inf
    for _ in range(_STEPS_A_NODE * (size + 1)):
        if np.abs(step := residual / degree).max(initial=0) <= goal:
            return centred(solution)
        misfit = (residual * step).sum()
        direction = step + misfit / last_misfit * direction
        gaps = direction[a] - direction[b]
        flow = weight * gaps
        length, last_misfit = misfit / (flow * gaps).sum(), misfit
        solution += length * direction
        residual = centred(residual - length * (sum_by(a, flow, size) - sum_by(b, flow, size)))
    raise ArithmeticError("the offsets did not settle")


def linked_groups(a: Integers, b: Integers, member_count: int) -> Integers:
    """Return the group of each of the first nodes, which any chain of links from a to b joins.

    Further nodes only link those. Groups count from 1, the largest first, then by first node.
    """
    first = np.arange(max(member_count, a.max(initial=0) + 1, b.max(initial=0) + 1))
    while not np.array_equal(first[a], first[b]):
        lowest = np.minimum(first[a], first[b])
        np.minimum.at(first, np.r_[first[a], first[b]], np.r_[lowest, lowest])
        while not np.array_equal(first, first[first]):
            first = first[first]
    sizes = np.bincount(first[:member_count], minlength=member_count)
    number = np.empty(member_count, dtype=np.int64)
    number[np.argsort(-sizes, kind="stable")] = np.arange(1, member_count + 1)
    return number[first[:member_count]]
