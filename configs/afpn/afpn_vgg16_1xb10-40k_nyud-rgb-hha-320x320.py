# Tests the RGB model's checkpoint, averaged with `model.hha_checkpoint`. It trains the RGB model.
_base_ = ["afpn_vgg16_1xb10-40k_nyud-rgb-320x320.py"]

model = dict(type="RGBHHADetector", hha_checkpoint=None)
for pipeline in _base_.test_dataloader.dataset.pipeline, _base_.tta_pipeline:
    pipeline.insert(1, dict(type="StackHHA"))
del pipeline
test_dataloader = dict(dataset=dict(modality="rgb-hha"))
