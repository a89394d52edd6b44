# The model named `bundled`. It goes on from the run for val, taught by `large` and with the labels
# of train + val, and so validates on nothing.
_base_ = ["bundled_val_bsds500.py"]

model = dict(weights="work_dirs/bundled_val/iter_12000.pth")
folders = ["bsds500/images/train", "bsds500/images/val"]
teacher = dict(teacher="large", details=(0, 0.5))
usual = [
    {**_base_.photos, **teacher},
    {**_base_.labelled_photos, **teacher, "folders": folders},
    {**_base_.boundaries, "split": ["train", "val"]},
    {**_base_.fine_edges, "split": ["train", "val"]},
    {**_base_.graphics, "count": 400},
]
# The finest level learns only from shrunk photos, and so becomes finer than its teacher's.
halved = [dict(type="LoadLesson"), {**_base_.crop, "scales": (0.5, 0.6)}, *_base_.finish]
datasets = [
    *[dict(type="RepeatDataset", times=3, dataset=each) for each in usual],
    {**_base_.photos, "teacher": "large", "details": (1,), "pipeline": halved},
]
train_dataloader = dict(dataset=dict(datasets=datasets))
val_dataloader = val_evaluator = val_cfg = None
train_cfg = dict(max_iters=4000)
optim_wrapper = dict(optimizer=dict(lr=1.5e-3))
