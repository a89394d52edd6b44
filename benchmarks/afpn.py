"""AFPN beside HED: parameters, images a second, and the NMS layer's share of a forward pass."""

import argparse
from functools import partial

import torch
from mmseg.apis import init_model
from mmseg.structures import SegDataSample

from mmseg_edge.apis.timing import median_seconds
from mmseg_edge.paths import configs_folder

CONFIGS = {
    "HED": "hed/hed_vgg16_1xb10-40k_bsds-320x320.py",
    "AFPN": "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py",
    "AFPN-ResNet50": "afpn/afpn_r50_1xb10-40k_bsds-320x320.py",
}
SIZES = [(321, 481), (97, 130), (720, 1280)]


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    models = {
        name: init_model(configs_folder() / path, device=device) for name, path in CONFIGS.items()
    }
    for name, model in models.items():
        print(f"{name}: {sum(each.numel() for each in model.parameters()):,} parameters")

    for size in SIZES:
        image = torch.randint(256, (3, *size), dtype=torch.uint8)
        batch = {"inputs": [image], "data_samples": [SegDataSample(metainfo={"ori_shape": size})]}
        jobs = {name: partial(model.test_step, batch) for name, model in models.items()}
        layer = partial(models["AFPN"].decode_head.nms, torch.rand(1, 1, *size, device=device))
        seconds = median_seconds({**jobs, "NMS": layer}, repeats=3 if max(size) > 1000 else 15)
        print(
            size,
            *(f"| {name} {1 / seconds[name]:.2f}/s" for name in models),
            f"| AFPN/HED {seconds['HED'] / seconds['AFPN']:.2f}",
            f"| NMS layer {1e3 * seconds['NMS']:.1f} ms, {seconds['NMS'] / seconds['AFPN']:.1%}",
        )


if __name__ == "__main__":
    main()
