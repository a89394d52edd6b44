# Fine-tuning the head of `large` on your own images.
_base_ = [
    "../_base_/models/large.py",
    "../_base_/datasets/own.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

train_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap"),
    dict(type="RandomViewCrop", crop_size=(160, 160)),
    dict(type="PackEdgeInputs"),
]
train_dataloader = dict(dataset=dict(pipeline=train_pipeline))

# Your labels are of one level of detail. It starts from the middle one.
model = dict(weights="large", decode_head=dict(with_detail=False))
optim_wrapper = dict(optimizer=dict(lr=1e-3), paramwise_cfg=None)
train_cfg = dict(max_iters=1000, val_interval=250)
default_hooks = dict(
    checkpoint=dict(interval=1000, save_best="edge/ods", rule="greater"),
    feature_cache=dict(type="FeatureCacheHook"),
)
