# AFPN as published, with the NMS layer and the ODS F-measure loss.
_base_ = [
    "../_base_/models/afpn_vgg16.py",
    "../_base_/datasets/bsds500.py",
    "../_base_/schedules/sgd_40k.py",
    "../_base_/default_runtime.py",
]

_base_.train_dataloader.dataset.pipeline[2].method = "average"
train_dataloader = dict(batch_size=10)
# Maps with no NMS layer are suppressed as by RCF, which the paper follows.
test_evaluator = dict(nms_radius=2)
