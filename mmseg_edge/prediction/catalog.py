"""The models that go by a name."""

from typing import NamedTuple

from ..paths import BUNDLED, LARGE, PICO


class NamedModel(NamedTuple):
    """What `mmseg-edge models` says of one. The scores are those of its page in the docs."""

    description: str
    needs: str
    bsds500_test: dict[str, float]
    saw: str


TERMS = "Apache 2.0, but trained on photos that were published for research"
MODELS = {
    BUNDLED: NamedModel(
        "Fast, and at any detail. ConvNeXt-Pico, taught by large.",
        "nothing else",
        {"ODS": 0.8277, "OIS": 0.8420, "AP": 0.8871},
        "ImageNet, 1,759 model-labelled photos, BSDS500 train + val and BRIND",
    ),
    LARGE: NamedModel(
        "The most accurate, and at any detail. A head on SAM 2.1's Hiera-T and DINOv2-B.",
        "the train extra, and downloads 500 MB of encoders once",
        {"ODS": 0.8532, "OIS": 0.8692, "AP": 0.9135},
        "its encoders' pretraining, BSDS500 train + val and BRIND",
    ),
    PICO: NamedModel(
        "Trained on labels alone, at one level of detail. ConvNeXt-Pico.",
        "the train extra",
        {"ODS": 0.8168, "OIS": 0.8303, "AP": 0.8821},
        "ImageNet and BSDS500 train + val",
    ),
}
