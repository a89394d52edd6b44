# The paper's baseline: class-balanced cross-entropy.
_base_ = ["ranked_swin-b_rank-only_1xb1-200k_nyud-rgb-320x320.py"]

model = dict(decode_head=dict(loss_decode=dict(_delete_=True, type="EdgeCrossEntropyLoss")))
