# RankED as published, with Rank + Sort.
_base_ = [
    "../_base_/models/ranked_swin-b.py",
    "../_base_/datasets/multicue.py",
    "../_base_/schedules/adamw_200k.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(loss_decode=dict(sort_weight=1.0)))
optim_wrapper = dict(optimizer=dict(lr=1e-5))
train_cfg = dict(max_iters=140_000)
