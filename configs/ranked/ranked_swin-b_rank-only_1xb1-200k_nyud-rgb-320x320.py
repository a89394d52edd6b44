# RankED as published. NYUD has one label an image, so there is no certainty to sort by.
_base_ = [
    "../_base_/models/ranked_swin-b.py",
    "../_base_/datasets/nyud.py",
    "../_base_/schedules/adamw_200k.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(loss_decode=dict(delta=0.4, sort_weight=0.0, interpolated=True)))
optim_wrapper = dict(optimizer=dict(lr=1e-5))
