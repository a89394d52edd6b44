# AFPN as published, on NYUD's depth, encoded as HHA.
_base_ = ["afpn_vgg16_1xb10-40k_nyud-rgb-320x320.py"]

train_dataloader = dict(dataset=dict(modality="hha"))
test_dataloader = dict(dataset=dict(modality="hha"))
