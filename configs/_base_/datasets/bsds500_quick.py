# Many small crops rank better across images, and steady BatchNorm, than a few large ones.
_base_ = ["bsds500_val.py"]

train_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap"),
    dict(type="RandomEdgeCrop", crop_size=(128, 128), scales=(0.8, 1.0, 1.2, 1.4), rotations=4),
    dict(type="PhotoMetricDistortion"),
    dict(type="PackEdgeInputs"),
]
train_dataloader = dict(batch_size=8, num_workers=0, dataset=dict(pipeline=train_pipeline))
