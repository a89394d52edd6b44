# The first of three splits. For another, set `fold` in both datasets.
_base_ = ["edges.py"]

_base_.train_dataloader.dataset.pipeline[3].update(scales=(1.0,), rotations=4)
train_dataloader = dict(dataset=dict(type="MulticueDataset", task="edges", fold=1, split="train"))
test_dataloader = dict(dataset=dict(type="MulticueDataset", task="edges", fold=1))
