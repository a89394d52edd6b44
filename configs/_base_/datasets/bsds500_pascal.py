# BSDS500 train + val and PASCAL Context, in the shares of the papers' list: 96 copies to 2.
_base_ = ["edges.py"]

# PASCAL has one label an image, so neither paper matches annotators here.
_base_.train_pipeline[2].method = "average"
flips_only = dict(type="RandomEdgeCrop", crop_size=(320, 320), scales=(1.0,), rotations=1)
bsds500 = dict(type="BSDS500Dataset", split=["train", "val"], pipeline=_base_.train_pipeline)
pascal = dict(
    type="PascalEdgeDataset",
    split="train",
    pipeline=[*_base_.train_pipeline[:3], flips_only, _base_.train_pipeline[4]],
)
train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type="ConcatDataset",
        datasets=[dict(type="RepeatDataset", times=48, dataset=bsds500), pascal],
    )
)
test_dataloader = dict(dataset=dict(type="BSDS500Dataset"))
