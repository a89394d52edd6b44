# Fine-tuning `bundled` on your own images.
_base_ = [
    "../_base_/models/bundled.py",
    "../_base_/datasets/own.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

# Your labels are of one level of detail. It starts from the middle one.
model = dict(weights="bundled", decode_head=dict(with_detail=False))
optim_wrapper = dict(optimizer=dict(lr=1e-3))
train_cfg = dict(max_iters=1000, val_interval=250)
default_hooks = dict(checkpoint=dict(interval=1000, save_best="edge/ods", rule="greater"))
