# The bundled model's recipe, for choosing settings: trains on train, and validates on val.
_base_ = [
    "../_base_/models/ranked_pico.py",
    "../_base_/datasets/bsds500_val.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

train_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap"),
    dict(type="RandomEdgeCrop", crop_size=(192, 192), scales=(0.8, 1.0, 1.2, 1.4), rotations=4),
    dict(type="PhotoMetricDistortion"),
    dict(type="PackEdgeInputs"),
]
train_dataloader = dict(batch_size=4, num_workers=0, dataset=dict(pipeline=train_pipeline))

train_cfg = dict(max_iters=2000, val_interval=1000)
# What the backbone knows of objects is worth more than 200 images can teach, so it moves slowly.
optim_wrapper = dict(paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.04))))
default_hooks = dict(checkpoint=dict(interval=1000, save_best="edge/ods", rule="greater"))
