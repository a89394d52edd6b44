_base_ = ["bsds500_quick.py"]

_base_.train_dataloader.dataset.pipeline[3].crop_size = (192, 192)
# {split} is train, val or test. The labels are white lines on black, named as their images.
own = dict(
    type="EdgeFolderDataset", data_root="data/own", images="{split}/images", labels="{split}/labels"
)
train_dataloader = dict(batch_size=4, dataset=own)
val_dataloader = dict(dataset=own)
# With a test split of your own, name that here.
test_dataloader = dict(dataset=dict(**own, split="val"))
