"""The models that go by a name."""

from typing import NamedTuple

from ..paths import BUNDLED


class NamedModel(NamedTuple):
    """What `mmseg-edge models` says of one. The scores are those of its page in the docs."""

    description: str
    bsds500_test: dict[str, float]
    terms: str


MODELS = {
    BUNDLED: NamedModel(
        "The boundaries of objects and their main parts. ConvNeXt-Pico, 2.7 M parameters.",
        {"ODS": 0.8168, "OIS": 0.8303, "AP": 0.8821},
        "Apache 2.0, but trained on ImageNet-1k and BSDS500, which were published for research.",
    ),
}
