# Minutes on a laptop's CPU: trains on train, and keeps the best checkpoint on val.
_base_ = [
    "../_base_/models/ranked_r18.py",
    "../_base_/datasets/bsds500_val.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

train_pipeline = [
    dict(type="LoadImageFromFile"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap"),
    dict(type="RandomEdgeCrop", crop_size=(160, 160), scales=(0.75, 1.0, 1.25), rotations=4),
    dict(type="PhotoMetricDistortion"),
    dict(type="PackEdgeInputs"),
]
train_dataloader = dict(batch_size=4, num_workers=0, dataset=dict(pipeline=train_pipeline))
default_hooks = dict(checkpoint=dict(interval=1000, save_best="edge/ods", rule="greater"))
