"""What a dataset holds, without running its pipeline."""

from typing import Any


def samples_of(dataset: Any) -> list[dict]:
    """Each image's data once, also from joined and repeated datasets."""
    if hasattr(dataset, "datasets"):
        return [sample for each in dataset.datasets for sample in samples_of(each)]
    if hasattr(dataset, "dataset"):
        return samples_of(dataset.dataset)
    return [dataset.get_data_info(index) for index in range(len(dataset))]
