"""Running a network on photos, at their planned sizes and in batches."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import TypeVar

import numpy as np

from ..threads import core_count, in_threads
from .detail import DEFAULT_DETAIL
from .maps import Prediction, View
from .network import Network, Photo
from .resizing import resize_photo, shrink_photo
from .sizes import Sizing
from .tiling import in_tiles

Source = TypeVar("Source")
Outcome = TypeVar("Outcome")


def photo_workers() -> int:
    """Enough threads to keep a network busy. Each holds whole photos, so there are few."""
    return min(core_count(), 4)


@dataclass(frozen=True)
class Predictor:
    """The one way from photos to maps, for validation, testing, `detect` and Python alike."""

    network: Network
    sizing: Sizing
    detail: float = DEFAULT_DETAIL

    def __post_init__(self) -> None:
        self.network.traits.check_detail(self.detail)

    def predict(self, photos: Sequence[Photo]) -> list[Prediction]:
        """Score (H, W, 3) RGB photos of one size as one batch."""
        shape, traits = photos[0].shape[:2], self.network.traits
        plan = self.sizing.plan(shape, traits)
        by_view = []
        for size, is_averaged in plan.views:
            resize = shrink_photo if is_averaged else resize_photo
            views = [photo if size == shape else resize(photo, size) for photo in photos]
            by_view.append(in_tiles(self.network.score, np.stack(views)))
        return [
            Prediction(
                self.network,
                [View(each, traits) for each in scores],
                shape,
                (plan.working, photo) if plan.working != shape else None,
                self.detail,
            )
            for photo, *scores in zip(photos, *by_view, strict=True)
        ]

    def stream(
        self,
        photos: Iterable[tuple[Photo, Source]],
        finish: Callable[[Prediction, Source], Outcome],
    ) -> Generator[Outcome, None, None]:
        """Give `finish` of each photo's prediction and source, in order. The batches overlap."""

        def work(batch: list[tuple[Photo, Source]]) -> list[Outcome]:
            photos, sources = zip(*batch, strict=True)
            return list(map(finish, self.predict(photos), sources))

        for outcomes in in_threads(work, self._batches(photos), photo_workers(), waiting=0):
            yield from outcomes

    def _batches(
        self, photos: Iterable[tuple[Photo, Source]]
    ) -> Iterator[list[tuple[Photo, Source]]]:
        for (height, width), run in groupby(photos, lambda each: each[0].shape[:2]):
            views = self.sizing.plan((height, width), self.network.traits).views
            pixels = max(height * width, *(rows * columns for (rows, columns), _ in views))
            while batch := list(islice(run, max(self.network.batch_pixels // pixels, 1))):
                yield batch
