# A laptop's CPU is enough: trains on train, and keeps the best checkpoint on val.
_base_ = [
    "../_base_/models/afpn_vgg16.py",
    "../_base_/datasets/bsds500_val.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(supervision="shared"))

train_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap", method="average"),
    dict(type="RandomEdgeCrop", crop_size=(128, 128), scales=(0.7, 1.0, 1.0, 1.3), rotations=4),
    dict(type="PhotoMetricDistortion"),
    dict(type="PackEdgeInputs"),
]
train_dataloader = dict(batch_size=4, num_workers=0, dataset=dict(pipeline=train_pipeline))

# VGG has no norm layers, and needs far smaller steps than its new head.
optim_wrapper = dict(
    optimizer=dict(lr=1e-3), paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.05)))
)
default_hooks = dict(checkpoint=dict(interval=2500, save_best="edge/ods", rule="greater"))
