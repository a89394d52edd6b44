# Minutes on a laptop's CPU: trains on train, and keeps the best checkpoint on val.
_base_ = [
    "../_base_/models/ranked_r18.py",
    "../_base_/datasets/bsds500_quick.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

# ResNet halves the image at once, so it sees fine edges better when they are a little enlarged.
test_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="Resize", scale_factor=1.25, keep_ratio=True),
    dict(type="PackEdgeInputs"),
]
val_dataloader = dict(dataset=dict(pipeline=test_pipeline))
test_dataloader = dict(dataset=dict(pipeline=test_pipeline))

default_hooks = dict(checkpoint=dict(interval=2500, save_best="edge/ods", rule="greater"))
