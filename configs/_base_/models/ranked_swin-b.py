_base_ = ["edge_detector.py"]

model = dict(
    backbone=dict(
        type="SwinEncoder",
        weights="swin_base_patch4_window12_384.ms_in22k",
        embed_dims=128,
        depths=(2, 2, 18, 2),
        num_heads=(4, 8, 16, 32),
        window_size=7,
        drop_path_rate=0.2,
    ),
    decode_head=dict(
        type="UPerEdgeHead",
        channels=512,
        pool_scales=(1, 2, 3, 6),
        dropout_ratio=0.1,
        loss_decode=dict(type="RankSortLoss", delta=0.1, sort_weight=2.0),
    ),
    test_cfg=dict(mode="slide", crop_size=(320, 320), stride=(280, 280)),
)
