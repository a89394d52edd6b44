_base_ = ["edge_detector.py"]

model = dict(
    # The first two stages of ConvNeXt-Pico, and four of the third's six blocks.
    backbone=dict(
        type="TimmEncoder",
        model_name="convnext_pico",
        weights="convnext_pico.d1_in1k",
        out_indices=(0, 1, 2),
        depths=(2, 2, 4, 1),
    ),
    decode_head=dict(
        type="FPNEdgeHead",
        channels=32,
        upscale=4,
        norm_cfg=dict(type="BN"),
        loss_decode=dict(type="RankSortLoss", delta=0.1, sort_weight=1.0),
    ),
    test_cfg=dict(mode="whole", size_divisor=16),
)
