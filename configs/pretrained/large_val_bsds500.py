# The recipe of `large`, for choosing settings: trains on train, and validates on val.
_base_ = [
    "../_base_/models/large.py",
    "../_base_/datasets/bsds500_val.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]


def views(**settings):
    return [
        dict(type="LoadPhoto"),
        dict(type="LoadEdgeAnnotations"),
        dict(type="CertaintyMap"),
        dict(type="RandomViewCrop", crop_size=(160, 160), **settings),
        dict(type="PackEdgeInputs"),
    ]


boundaries = dict(type="BSDS500Dataset", split="train", details=(0, 0.5), pipeline=views())
# Labels that are shrunk with their photo teach finer edges than anyone drew.
fine_edges = dict(type="BRINDDataset", split="train", pipeline=views(scales=(0.5, 1.0)))
graphics = dict(type="GraphicsDataset", count=300, pipeline=views(flip_probability=0))
del views

train_dataloader = dict(
    batch_size=8,
    num_workers=0,
    dataset=dict(
        _delete_=True,
        type="ConcatDataset",
        datasets=[
            dict(type="RepeatDataset", times=8, dataset=boundaries),
            dict(type="RepeatDataset", times=2, dataset=fine_edges),
            graphics,
        ],
    ),
)
train_cfg = dict(max_iters=3000, val_interval=3000)
optim_wrapper = dict(
    type="BFloat16OptimWrapper", optimizer=dict(lr=3e-3, weight_decay=0.05), paramwise_cfg=None
)
default_hooks = dict(
    checkpoint=dict(interval=1500), feature_cache=dict(type="FeatureCacheHook", bfloat16=True)
)
