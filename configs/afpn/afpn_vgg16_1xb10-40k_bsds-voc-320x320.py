# AFPN as published, with PASCAL Context.
_base_ = [
    "../_base_/models/afpn_vgg16.py",
    "../_base_/datasets/bsds500_pascal.py",
    "../_base_/schedules/sgd_40k.py",
    "../_base_/default_runtime.py",
]

train_dataloader = dict(batch_size=10)
# Maps with no NMS layer are suppressed as by RCF, which the paper follows.
test_evaluator = dict(nms_radius=2)
