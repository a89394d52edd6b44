# For choosing settings: train on train, validate on val, and keep the best checkpoint by its ODS.
_base_ = ["bsds500.py"]

train_dataloader = dict(dataset=dict(split="train"))
val_dataloader = dict(
    batch_size=1,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(type="BSDS500Dataset", split="val", pipeline=_base_.test_pipeline),
)
val_evaluator = _base_.test_evaluator
val_cfg = dict(type="ValLoop")
