"""Least-cost largest matchings in a sparse bipartite graph whose columns come and go.

A pair is worth `_REWARD` less its cost, so the most valuable matching is the cheapest of the
largest. Each node has a price of 0 or more, and the matching is optimal when

1. no pair is worth more than its two prices together,
2. each matched pair is worth exactly that, and
3. each unmatched node has price 0.

Adding or removing a column breaks only the third rule, at one node. One shortest-path search from
that node mends it, and that search stays local because it ends once a price would fall below 0.
"""

from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from ..kernels import kernel

# A heap entry holds a distance, which is at most _REWARD, above a node's number.
_NODE_BITS = 25
_REWARD = 1 << 36
# An absent column is priced so high that no search ever reaches it.
_ABSENT = 1 << 60
_UNREACHED = 1 << 61


@kernel
def assign_subsets(graph: tuple[NDArray, NDArray, NDArray], subsets: NDArray) -> NDArray:
    """Match the graph's M rows with each of T subsets of its N columns.

    Args:
        graph: Where each node's pairs start, and each pair's other node and whole-number cost. The
            columns are the first N nodes, and every pair is listed from both of its sides.
        subsets: (T, N), which columns take part.

    Returns:
        (T, M): each row's column, or -1.
    """
    starts, neighbours, costs = graph
    node_count, column_count = len(starts) - 1, subsets.shape[1]
    mates = np.full(node_count, -1, np.int32)
    prices = np.zeros(node_count, np.int64)
    prices[:column_count] = _ABSENT
    scratch = (
        np.full(node_count, _UNREACHED, np.int64),
        np.empty(node_count, np.int32),
        np.empty(node_count, np.int32),
        [0],
    )
    # Plain loops, here and below: numba takes seconds to compile numpy's shape errors.
    linked_columns = [each for each in range(column_count) if starts[each] < starts[each + 1]]
    matches = np.empty((len(subsets), node_count - column_count), np.int32)

    for step, present in enumerate(subsets):
        for column in linked_columns:
            if not present[column]:
                prices[column] = _ABSENT
                if mates[column] >= 0:
                    mates[mates[column]] = -1
                    mates[column] = -1
        for column in linked_columns:
            if present[column] and prices[column] == _ABSENT:
                price = 0
                for pair in range(starts[column], starts[column + 1]):
                    price = max(price, _REWARD - costs[pair] - prices[neighbours[pair]])
                prices[column] = price
                if price:
                    _mend(column, graph, mates, prices, scratch)
        # Last, because a new column often takes the place of a removed one next to it.
        for row in range(column_count, node_count):
            if mates[row] < 0 and prices[row]:
                _mend(row, graph, mates, prices, scratch)
        for row in range(column_count, node_count):
            matches[step, row - column_count] = mates[row]
    return matches


@kernel
def _mend(
    root: int,
    graph: tuple[NDArray, NDArray, NDArray],
    mates: NDArray,
    prices: NDArray,
    scratch: tuple[NDArray, NDArray, NDArray, list[int]],
) -> None:
    """Match the unmatched `root`, or lower its price to 0, along the shortest alternating path."""
    starts, neighbours, costs = graph
    distances, parents, reached, heap = scratch
    heap.clear()
    reached_count = 0
    # The best path so far ends on the far side: at a free node, or at one whose mate drops out.
    shortest, end = prices[root], -1

    node, distance = root, 0
    while True:
        base = distance + prices[node] - _REWARD
        for pair in range(starts[node], starts[node + 1]):
            other = neighbours[pair]
            via_node = base + costs[pair] + prices[other]
            if via_node >= shortest or via_node >= distances[other]:
                continue
            if distances[other] == _UNREACHED:
                reached[reached_count] = other
                reached_count += 1
            distances[other], parents[other] = via_node, node
            mate = mates[other]
            ending_here = via_node if mate < 0 else via_node + prices[mate]
            if ending_here < shortest:
                shortest, end = ending_here, other
            if via_node < shortest:
                heappush(heap, via_node << _NODE_BITS | other)

        distance = shortest
        while heap:
            entry = heappop(heap)
            other = entry & ((1 << _NODE_BITS) - 1)
            if entry >> _NODE_BITS == distances[other]:
                node, distance = mates[other], distances[other]
                break
        if distance >= shortest:
            break

    prices[root] -= shortest
    for other in reached[:reached_count]:
        if distances[other] < shortest:
            prices[other] += shortest - distances[other]
            prices[mates[other]] -= shortest - distances[other]
        distances[other] = _UNREACHED

    if end >= 0 and mates[end] >= 0:
        mates[mates[end]] = -1
    while end >= 0:
        node = parents[end]
        displaced = mates[node]
        mates[node], mates[end] = end, node
        end = displaced
