# Minutes on a laptop's CPU: trains on train, and keeps the best checkpoint on val.
_base_ = [
    "../_base_/models/ranked_r18.py",
    "../_base_/datasets/bsds500_val.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

# Many small crops rank better across images, and steady BatchNorm, than a few large ones.
train_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap"),
    dict(type="RandomEdgeCrop", crop_size=(128, 128), scales=(0.8, 1.0, 1.2, 1.4), rotations=4),
    dict(type="PhotoMetricDistortion"),
    dict(type="PackEdgeInputs"),
]
# ResNet halves the image at once, so it sees fine edges better when they are a little enlarged.
test_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="Resize", scale_factor=1.25, keep_ratio=True),
    dict(type="PackEdgeInputs"),
]
train_dataloader = dict(batch_size=8, num_workers=0, dataset=dict(pipeline=train_pipeline))
val_dataloader = dict(dataset=dict(pipeline=test_pipeline))
test_dataloader = dict(dataset=dict(pipeline=test_pipeline))

default_hooks = dict(checkpoint=dict(interval=2500, save_best="edge/ods", rule="greater"))
