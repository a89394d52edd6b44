# The recipe of `pico`, for choosing settings: trains on train, and validates on val.
_base_ = [
    "../_base_/models/ranked_pico.py",
    "../_base_/datasets/bsds500_quick.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

_base_.train_dataloader.dataset.pipeline[3].crop_size = (192, 192)
train_dataloader = dict(batch_size=4)

train_cfg = dict(max_iters=2000, val_interval=1000)
# What the backbone knows of objects is worth more than 200 images can teach, so it moves slowly.
optim_wrapper = dict(paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.04))))
default_hooks = dict(checkpoint=dict(interval=1000, save_best="edge/ods", rule="greater"))
