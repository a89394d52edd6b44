# The model named `pico`. It trains on train + val, and so validates on nothing.
_base_ = ["ranked_pico_val_bsds500.py"]

train_dataloader = dict(dataset=dict(split=["train", "val"]))
val_dataloader = val_evaluator = val_cfg = None
# As many passes over the images as on train alone.
train_cfg = dict(max_iters=3000)
default_hooks = dict(checkpoint=dict(save_best=None))
