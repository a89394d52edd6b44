# As the papers use it: train on train + val, with flips and quarter turns.
_base_ = ["edges.py"]

_base_.train_dataloader.dataset.pipeline[3].rotations = 4
train_dataloader = dict(dataset=dict(type="NYUDDataset", modality="rgb", split=["train", "val"]))
test_dataloader = dict(dataset=dict(type="NYUDDataset", modality="rgb"))
