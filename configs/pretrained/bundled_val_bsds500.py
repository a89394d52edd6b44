# The recipe of `bundled`, for choosing settings: trains on train, and validates on val.
_base_ = [
    "../_base_/models/bundled.py",
    "../_base_/datasets/bsds500_val.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

# The teacher must not have seen val either.
teacher = dict(
    type="TaughtDataset",
    teacher="work_dirs/large_val/iter_3000.pth",
    feature_cache=dict(gigabytes=0, bfloat16=True),
)
crop = dict(type="RandomEdgeCrop", crop_size=(192, 192), rotations=1)
finish = [dict(type="PhotoMetricDistortion"), dict(type="RandomWear"), dict(type="PackEdgeInputs")]
taught = [dict(type="LoadLesson"), dict(**crop, scales=(0.85, 1.0, 1.0, 1.2)), *finish]
labelled = [dict(type="LoadPhoto"), dict(type="LoadEdgeAnnotations"), dict(type="CertaintyMap")]

photos = dict(**teacher, folders="photos", size=384, pipeline=taught)
labelled_photos = dict(**teacher, folders="bsds500/images/train", pipeline=taught)
boundaries = dict(
    type="BSDS500Dataset",
    split="train",
    details=(0, 0.5),
    pipeline=[*labelled, dict(**crop, scales=(0.8, 1.0, 1.2)), *finish],
)
# Labels that are shrunk with their photo teach finer edges than anyone drew.
fine_edges = dict(
    type="BRINDDataset",
    split="train",
    pipeline=[*labelled, dict(**crop, scales=(0.5, 0.6, 0.7)), *finish],
)
graphics = dict(
    type="GraphicsDataset",
    count=300,
    side=208,
    pipeline=[
        *labelled,
        dict(**crop, scales=(1.0,), flip_probability=0),
        dict(type="TeachFromLabels"),
        dict(type="PackEdgeInputs"),
    ],
)
datasets = [photos, labelled_photos, boundaries, fine_edges, graphics]
train_dataloader = dict(
    batch_size=6,
    num_workers=0,
    dataset=dict(_delete_=True, type="ConcatDataset", datasets=datasets),
)
train_cfg = dict(max_iters=12000, val_interval=4000)
optim_wrapper = dict(
    type="BFloat16OptimWrapper",
    optimizer=dict(lr=3e-3),
    paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.1))),
)
default_hooks = dict(checkpoint=dict(interval=4000))
