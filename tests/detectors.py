"""Tiny detectors and batches, for the tests of the models."""

import torch
from mmengine.structures import PixelData
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample

BACKBONES = {
    "vgg": {"type": "TimmEncoder", "model_name": "vgg11", "out_indices": (0, 1, 2)},
    "resnet": {"type": "TimmEncoder", "model_name": "resnet18", "out_indices": (1, 2)},
    "swin": {"type": "SwinEncoder", "embed_dims": 24, "depths": (2, 2), "out_indices": (0, 1)},
}
# These keep layers that no output depends on.
CUT_BACKBONES = {
    "efficientnet": {
        "type": "TimmEncoder",
        "model_name": "test_efficientnet",
        "out_indices": (0, 1),
    },
    "mobilenet": {
        "type": "TimmEncoder",
        "model_name": "mobilenetv3_small_050",
        "out_indices": (0, 1),
    },
    "hrnet": {"type": "TimmEncoder", "model_name": "hrnet_w18_small", "out_indices": (0, 1, 2)},
    "cut-swin": {**BACKBONES["swin"], "depths": (2, 2, 2)},
}
SLIDE = {"mode": "slide", "crop_size": (32, 32), "stride": (24, 24)}
NMS = {"type": "NMSLayer"}


def build(backbone="resnet", test_cfg=None, **head):
    return MODELS.build(detector_config(backbone, test_cfg, **head)).eval()


def detector_config(backbone="resnet", test_cfg=None, **head):
    head = {"type": "UPerEdgeHead", "loss_decode": {"type": "RankSortLoss"}, **head}
    if head["type"] != "HED":
        head.setdefault("channels", 8)
    config = {
        "backbone": BACKBONES.get(backbone) if isinstance(backbone, str) else backbone,
        "decode_head": head,
        "test_cfg": test_cfg,
        "data_preprocessor": {"type": "SegDataPreProcessor", "size_divisor": 32},
    }
    return {"type": "EdgeDetector", **config}


@torch.no_grad()
def predict(model, images, **meta):
    samples = [SegDataSample(metainfo=meta)] if meta else None
    return model(images, samples, mode="predict")[0].pred_edge_map.data


def labelled(size, annotators=3, edges=0.1, ignored=0.1):
    outside = torch.rand(1, *size) < ignored
    annotations = (torch.rand(annotators, *size) < edges) & ~outside
    certainty = annotations.float().mean(dim=0, keepdim=True).masked_fill(outside, 255)
    return SegDataSample(
        gt_edge_map=PixelData(data=certainty), gt_annotations=PixelData(data=annotations)
    )


def gradients(model, images, samples):
    """The total loss of one training batch, and each parameter's gradient."""
    batch = model.data_preprocessor({"inputs": images, "data_samples": samples}, training=True)
    loss, _ = model.parse_losses(model(**batch, mode="loss"))
    return loss, torch.autograd.grad(loss, list(model.parameters()))
