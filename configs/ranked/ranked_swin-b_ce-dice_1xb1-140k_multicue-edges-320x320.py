# The paper's baseline: cross-entropy and Dice.
_base_ = ["ranked_swin-b_1xb1-140k_multicue-edges-320x320.py", "../_base_/models/ce_dice.py"]

model = dict(decode_head=dict(loss_decode=_base_.ce_dice))
