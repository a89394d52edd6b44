# What all datasets share. Each carries its own tolerance, for the certainties and the metric.
train_pipeline = [
    dict(type="LoadPhoto"),
    dict(type="LoadEdgeAnnotations"),
    dict(type="CertaintyMap", method="match"),
    dict(type="RandomEdgeCrop", crop_size=(320, 320), scales=(0.5, 1.0, 1.5), rotations=16),
    dict(type="PackEdgeInputs"),
]
# The metric reads the annotations itself.
test_pipeline = [dict(type="LoadPhoto"), dict(type="PackEdgeInputs")]
tta_pipeline = [
    dict(type="LoadPhoto"),
    dict(
        type="TestTimeAug",
        transforms=[
            [dict(type="Resize", scale_factor=scale, keep_ratio=True) for scale in (0.5, 1.0, 1.5)],
            [dict(type="PackEdgeInputs")],
        ],
    ),
]

train_dataloader = dict(
    batch_size=1,
    num_workers=2,
    sampler=dict(type="InfiniteSampler", shuffle=True),
    dataset=dict(pipeline=train_pipeline),
)
test_dataloader = dict(
    batch_size=1,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(split="test", pipeline=test_pipeline),
)
test_evaluator = dict(type="EdgeMetric")
test_cfg = dict(type="TestLoop")
