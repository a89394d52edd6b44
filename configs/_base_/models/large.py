_base_ = ["edge_detector.py"]

model = dict(
    backbone=dict(
        type="FrozenEncoders",
        encoders=[
            dict(type="Hiera", size="tiny", scale=2),
            dict(type="DINOv2", size="base", stride=16, blocks=(4, 8, 11)),
        ],
        stem_channels=16,
    ),
    decode_head=dict(
        type="FPNEdgeHead",
        widths=(32, 64, 96, 128),
        upscale=2,
        input_dropout=0.3,
        with_detail=True,
        detail_weights=(0.2, 1.0, 0.5),
        norm_cfg=dict(type="BN"),
        sharpener=dict(type="RidgeGate"),
        loss_decode=dict(type="RankSortLoss", delta=0.1, sort_weight=2.0),
    ),
    test_cfg=dict(mode="whole", size_divisor=16),
)
