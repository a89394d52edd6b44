"""Sums of a clipped ramp over all pairs, without forming the pairs.

On the axis that `ramp_axis` returns, item j is "above" query i by H = clamp(x_j - q_i + 1/2, 0, 1).
Over sorted items that is 0 before a window, linear inside it and 1 after it, so any weighted sum
of H is a few differences of prefix sums.

Shapes: M items, Q queries, K sets of weights.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad


def ramp_axis(ascending_scores: Tensor, delta: float) -> Tensor:
    """Rescale (M,) sorted scores so that a ramp of half-width `delta` has width 1."""
    gaps = ascending_scores.diff(prepend=ascending_scores[:1]) / (2 * delta)
    # Wider gaps saturate the ramp anyway. Closing them stops outliers swamping the prefix sums.
    return gaps.clamp_(max=1).cumsum(0)


class Ramps:
    """One ramp for each of the (Q,) `queries`, over the (M,) ascending `items`."""

    def __init__(self, items: Tensor, queries: Tensor) -> None:
        self.items = items
        self.feet = queries - 0.5
        windows = torch.searchsorted(items, torch.stack([self.feet, queries + 0.5]))
        # Three positions a query: its window's start, its window's stop, and the end of the items.
        self.bounds = pad(windows, (0, 0, 0, 1), value=len(items))

    def sum_above(self, weights: Tensor) -> Tensor:
        """Σ_j weights_j H_ij for each query i: (K, M) → (K, Q)."""
        return self._combine(_prefix_sums_at(self._moments(weights), self.bounds))

    def sum_above_at_lower_levels(self, weights: Tensor, levels: Tensor, bits: int) -> Tensor:
        """Σ_j weights_j H_ij [levels_j < levels_i], where the queries are the items themselves.

        This walks a wavelet matrix. Each pass stably moves the items whose next bit is 0 to the
        front, so that a query's ranges hold just the items that share its higher bits. Where the
        query has a 1, the items with a 0 are lower than it.
        """
        moments, bounds, item_levels = self._moments(weights), self.bounds, levels
        sums = moments.new_zeros(len(moments), *bounds.shape)
        for bit in reversed(range(bits)):
            item_is_one = (item_levels & (1 << bit)).bool()
            query_is_one = (levels & (1 << bit)).bool()
            zeros_before = pad((~item_is_one).cumsum(0), (1, 0))
            zero_bounds = zeros_before.take(bounds)
            order = item_is_one.to(torch.uint8).argsort(stable=True)
            moments, item_levels = _columns(moments, order), item_levels.take(order)
            sums.addcmul_(_prefix_sums_at(moments, zero_bounds), query_is_one.to(sums.dtype))
            bounds = zero_bounds + query_is_one * (zeros_before[-1] + bounds - 2 * zero_bounds)
        return self._combine(sums)

    def spread(self, weights: Tensor) -> Tensor:
        """Σ_i weights_i H_ij for each item j: (Q,) → (M,). The transpose of `sum_above`."""
        corners = self.bounds[:2].flatten()
        slope_steps = torch.cat([weights, -weights])
        offset_steps = -slope_steps * torch.cat([self.feet, self.feet + 1])
        steps = weights.new_zeros(2, len(self.items) + 1)
        steps.index_add_(1, corners, torch.stack([slope_steps, offset_steps]))
        slopes, offsets = steps[:, :-1].cumsum(1)
        return offsets.addcmul_(slopes, self.items)

    def _moments(self, weights: Tensor) -> Tensor:
        return torch.cat([weights, weights * self.items])

    def _combine(self, prefix_sums: Tensor) -> Tensor:
        """Turn the (2K, 3, Q) prefix sums of the moments at the bounds into (K, Q) ramp sums."""
        mass, moment = prefix_sums.diff(dim=1).chunk(2)
        return mass[:, 1] + (moment[:, 0] - self.feet * mass[:, 0])


def _prefix_sums_at(rows: Tensor, bounds: Tensor) -> Tensor:
    prefix_sums = pad(rows, (1, 0)).cumsum_(1)
    return _columns(prefix_sums, bounds.flatten()).view(-1, *bounds.shape)


def _columns(rows: Tensor, index: Tensor) -> Tensor:
    # Several times faster on a CPU than rows[:, index].
    return rows.gather(1, index.expand(len(rows), -1))
