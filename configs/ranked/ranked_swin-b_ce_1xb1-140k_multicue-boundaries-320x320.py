# The paper's baseline: class-balanced cross-entropy.
_base_ = ["ranked_swin-b_1xb1-140k_multicue-boundaries-320x320.py"]

model = dict(decode_head=dict(loss_decode=dict(_delete_=True, type="EdgeCrossEntropyLoss")))
