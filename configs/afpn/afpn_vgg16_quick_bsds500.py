# A laptop's CPU is enough: trains on train, and keeps the best checkpoint on val.
_base_ = [
    "../_base_/models/afpn_vgg16.py",
    "../_base_/datasets/bsds500_quick.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

model = dict(decode_head=dict(supervision="shared"))

_base_.train_dataloader.dataset.pipeline[2].method = "average"
_base_.train_dataloader.dataset.pipeline[3].scales = (0.7, 1.0, 1.0, 1.3)
train_dataloader = dict(batch_size=4)

# VGG has no norm layers, and needs far smaller steps than its new head.
optim_wrapper = dict(
    optimizer=dict(lr=1e-3), paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.05)))
)
default_hooks = dict(checkpoint=dict(interval=2500, save_best="edge/ods", rule="greater"))
