# What `mmseg-edge demo` runs: generated scenes, from random weights.
_base_ = ["ranked_r18_quick_bsds500.py"]

scene_counts = dict(train=150, val=10, test=20)
scenes = dict(type="EdgeFolderDataset", data_root="work_dirs/demo/scenes")
train_dataloader = dict(dataset=scenes)
val_dataloader = dict(dataset=scenes)
test_dataloader = dict(dataset=scenes)

model = dict(backbone=dict(weights=None, out_indices=(0, 1, 2)))
optim_wrapper = dict(paramwise_cfg=None)
train_cfg = dict(max_iters=1200)
default_hooks = dict(checkpoint=dict(overwrite=True))
custom_hooks = []  # no weight averaging
