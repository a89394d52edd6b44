_base_ = ["edge_detector.py"]

model = dict(
    # The stem and the first three stages.
    backbone=dict(
        type="TimmEncoder",
        model_name="resnet18",
        weights="resnet18.a1_in1k",
        out_indices=(0, 1, 2, 3),
    ),
    decode_head=dict(
        type="FPNEdgeHead",
        channels=32,
        norm_cfg=dict(type="BN"),
        loss_decode=dict(type="RankSortLoss", delta=0.1, sort_weight=1.0),
    ),
    test_cfg=dict(mode="whole", flip=True),
)
