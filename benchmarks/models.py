"""each model through `EdgeInferencer`, from arrays to thin maps, beside HED."""

from argparse import Namespace
from functools import partial

from mmseg.apis import init_model

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.paths import configs_folder, packaged

from .inputs import SIZES, mosaic, named
from .measuring import report

CONFIGS = {
    "HED": "hed/hed_vgg16_1xb10-40k_bsds-320x320.py",
    "AFPN-VGG16": "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py",
    "AFPN-ResNet50": "afpn/afpn_r50_1xb10-40k_bsds-320x320.py",
    "The crisp config": "ranked/ranked_pico_crisp_bsds500.py",
}
LARGE = "pretrained/large_bsds500.py"


def run(args: Namespace) -> None:
    models = {
        name: init_model(configs_folder() / path, device="cpu") for name, path in CONFIGS.items()
    }
    inferencers = {name: EdgeInferencer(model, args.device) for name, model in models.items()}
    inferencers["Bundled, in PyTorch"] = EdgeInferencer(packaged("bundled"), args.device)
    inferencers["Bundled"] = EdgeInferencer(device=args.device)
    # It is too slow for many images, and so has a run of its own.
    photo = [mosaic(*SIZES[1])[0]]
    random = {"model.backbone.pretrained": False}
    large = init_model(configs_folder() / LARGE, device="cpu", cfg_options=random)
    pair = {"HED": inferencers["HED"], "Large": EdgeInferencer(large, args.device)}
    report(named(SIZES[1]), {name: partial(each, photo) for name, each in pair.items()}, repeats=3)
    # Several images in a row, as after a change of model the first one waits for fresh memory.
    for size, count in zip(SIZES, (20, 10, 2), strict=True):
        photos = count * [mosaic(*size)[0]]
        jobs = {name: partial(each, photos, size="full") for name, each in inferencers.items()}
        report(f"{count} images of {named(size)}", jobs, repeats=3)
