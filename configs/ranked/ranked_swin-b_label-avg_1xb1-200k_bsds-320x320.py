# The paper's baseline: the mean of the labels stands in for the certainty.
_base_ = ["ranked_swin-b_1xb1-200k_bsds-320x320.py"]

_base_.train_dataloader.dataset.pipeline[2].method = "average"
