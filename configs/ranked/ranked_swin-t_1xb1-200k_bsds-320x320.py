# The published recipe on the smallest Swin.
_base_ = ["ranked_swin-b_1xb1-200k_bsds-320x320.py"]

model = dict(
    backbone=dict(
        weights="swin_tiny_patch4_window7_224.ms_in1k",
        embed_dims=96,
        depths=(2, 2, 6, 2),
        num_heads=(3, 6, 12, 24),
    )
)
