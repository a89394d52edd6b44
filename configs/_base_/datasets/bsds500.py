# As the papers use it: train on train + val, and so validate on nothing.
_base_ = ["edges.py"]

train_dataloader = dict(dataset=dict(type="BSDS500Dataset", split=["train", "val"]))
test_dataloader = dict(dataset=dict(type="BSDS500Dataset"))
