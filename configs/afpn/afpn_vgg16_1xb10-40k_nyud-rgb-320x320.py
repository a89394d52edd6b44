# AFPN as published, on NYUD's colour images.
_base_ = [
    "../_base_/models/afpn_vgg16.py",
    "../_base_/datasets/nyud.py",
    "../_base_/schedules/sgd_40k.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(loss_after_nms=dict(tolerance=4, epsilon=2000)))
_base_.train_dataloader.dataset.pipeline[3].scales = (1.0,)
train_dataloader = dict(batch_size=10)
# Maps with no NMS layer are suppressed as by RCF, which the paper follows.
test_evaluator = dict(nms_radius=4)
