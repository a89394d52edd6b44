_base_ = ["ranked_pico.py"]

model = dict(
    backbone=dict(freeze_depthwise=True),
    decode_head=dict(
        widths=(48, 48, 64),
        with_detail=True,
        detail_weights=(0.2, 1.0, 2.0),
        sharpener=dict(type="RidgeGate"),
    ),
    # A student's background is dark already, so its calibration would keep no near ties.
    test_cfg=dict(least_offset=1.0),
)
