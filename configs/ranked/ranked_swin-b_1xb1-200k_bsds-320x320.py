# RankED as published, with Rank + Sort.
_base_ = [
    "../_base_/models/ranked_swin-b.py",
    "../_base_/datasets/bsds500.py",
    "../_base_/schedules/adamw_200k.py",
    "../_base_/default_runtime.py",
]
