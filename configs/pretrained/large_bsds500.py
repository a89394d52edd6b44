# The model named `large`. It trains on train + val, and so validates on nothing.
_base_ = ["large_val_bsds500.py"]

both = dict(split=["train", "val"])
datasets = [
    dict(type="RepeatDataset", times=8, dataset={**_base_.boundaries, **both}),
    dict(type="RepeatDataset", times=2, dataset={**_base_.fine_edges, **both}),
    {**_base_.graphics, "count": 450},
]
train_dataloader = dict(dataset=dict(datasets=datasets))
val_dataloader = val_evaluator = val_cfg = None
# As many passes over the images as on train alone.
train_cfg = dict(max_iters=4500)
