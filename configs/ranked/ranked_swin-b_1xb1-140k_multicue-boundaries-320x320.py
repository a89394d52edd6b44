# RankED as published, with Rank + Sort.
_base_ = ["ranked_swin-b_1xb1-140k_multicue-edges-320x320.py"]

train_dataloader = dict(dataset=dict(task="boundaries"))
test_dataloader = dict(dataset=dict(task="boundaries"))
