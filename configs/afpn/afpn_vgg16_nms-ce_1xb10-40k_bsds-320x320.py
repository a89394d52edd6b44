# The paper's ablation: the NMS layer, followed by a cross-entropy in place of the F-measure.
_base_ = ["afpn_vgg16_1xb10-40k_bsds-320x320.py"]

cross_entropy = dict(_delete_=True, **_base_.model.decode_head.loss_decode)
model = dict(decode_head=dict(loss_after_nms=cross_entropy))
