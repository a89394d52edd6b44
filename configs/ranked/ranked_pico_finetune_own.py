# Fine-tuning `pico` on your own images: copy this file, and give `_base_` its full path.
_base_ = ["ranked_pico_val_bsds500.py"]

# {split} is train, val or test. The labels are white lines on black, named as their images.
own = dict(
    type="EdgeFolderDataset", data_root="data/own", images="{split}/images", labels="{split}/labels"
)
train_dataloader = dict(dataset=own)
val_dataloader = dict(dataset=own)
# With a test split of your own, name that here.
test_dataloader = dict(dataset=dict(**own, split="val"))

# Or a checkpoint of this model. None starts from ImageNet.
model = dict(weights="pico")
optim_wrapper = dict(
    optimizer=dict(lr=1e-3), paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.05)))
)
train_cfg = dict(max_iters=1000, val_interval=250)
