# The paper's ablation: the pyramid alone, whose maps the metric suppresses.
_base_ = ["afpn_vgg16_1xb10-40k_bsds-320x320.py"]

model = dict(decode_head=dict(nms=None, loss_after_nms=None))
