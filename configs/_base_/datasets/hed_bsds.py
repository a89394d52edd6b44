# Its files are augmented already, and include BSDS500 val. Only BSDS500 has test labels.
_base_ = ["edges.py"]

_base_.train_dataloader.dataset.pipeline[2].method = "average"
_base_.train_dataloader.dataset.pipeline[3].update(scales=(1.0,), rotations=1, flip_probability=0)
train_dataloader = dict(dataset=dict(type="HEDBSDSDataset", split="train"))
test_dataloader = dict(dataset=dict(type="BSDS500Dataset"))
