# RankED as published, with PASCAL Context. Its single labels leave nothing to sort by.
_base_ = [
    "../_base_/models/ranked_swin-b.py",
    "../_base_/datasets/bsds500_pascal.py",
    "../_base_/schedules/adamw_200k.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(loss_decode=dict(sort_weight=0.0)))
