"""each model through `EdgeInferencer`, from arrays to thin maps, beside HED."""

from argparse import Namespace
from functools import partial

from mmseg.apis import init_model

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.paths import bundled_model, configs_folder

from .inputs import SIZES, mosaic, named
from .measuring import report

CONFIGS = {
    "HED": "hed/hed_vgg16_1xb10-40k_bsds-320x320.py",
    "AFPN-VGG16": "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py",
    "AFPN-ResNet50": "afpn/afpn_r50_1xb10-40k_bsds-320x320.py",
    "The crisp config": "ranked/ranked_pico_crisp_bsds500.py",
}


def run(args: Namespace) -> None:
    models = {
        name: init_model(configs_folder() / path, device="cpu") for name, path in CONFIGS.items()
    }
    inferencers = {name: EdgeInferencer(model, args.device) for name, model in models.items()}
    inferencers["Bundled, in PyTorch"] = EdgeInferencer(bundled_model(), args.device)
    inferencers["Bundled"] = EdgeInferencer(device=args.device)
    # Several images in a row, as after a change of model the first one waits for fresh memory.
    for size, count in zip(SIZES, (20, 10, 2), strict=True):
        photos = count * [mosaic(*size)[0]]
        jobs = {name: partial(each, photos, size="full") for name, each in inferencers.items()}
        report(f"{count} images of {named(size)}", jobs, repeats=3)
