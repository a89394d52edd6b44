# Rank alone, on the augmented files that the authors' code reads.
_base_ = [
    "../_base_/models/ranked_swin-b.py",
    "../_base_/datasets/hed_bsds.py",
    "../_base_/schedules/adamw_200k.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(loss_decode=dict(sort_weight=0.0)))
