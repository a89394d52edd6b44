# AFPN as published, with PASCAL Context.
_base_ = [
    "../_base_/models/afpn_vgg16.py",
    "../_base_/datasets/bsds500_pascal.py",
    "../_base_/schedules/sgd_40k.py",
    "../_base_/default_runtime.py",
]

train_dataloader = dict(batch_size=10)
