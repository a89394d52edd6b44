# RankED as published, with Rank alone.
_base_ = ["ranked_swin-b_1xb1-140k_multicue-edges-320x320.py"]

model = dict(decode_head=dict(loss_decode=dict(sort_weight=0.0)))
