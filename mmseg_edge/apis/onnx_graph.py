"""A whole prediction as one ONNX graph, for an image of any H rows and W columns.

PyTorch's tracing exporter writes it. The newer one gives the same maps, but takes half a minute
for the bundled model and minutes for Swin, where this one takes seconds.
"""

import io
import json
import warnings
from dataclasses import asdict
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ..models.finishing import finish, suppressed
from ..models.torch_network import TorchNetwork
from ..prediction import Predictor, Sizing
from ..prediction import onnx_network as names
from ..prediction.detail import DEFAULT_DETAIL, LEVELS, blend
from ..prediction.resizing import resize_photo
from ..prediction.sizes import scaled

_OUTPUTS = ["edges", "soft"]
# Neither is the traced size, and the second is smaller than a window.
_CHECKED_SIZES = [(355, 613), (38, 47)]
_CHECKED_DETAILS = [0.8, 0.1]
_TOLERANCE = 2e-3


def checked_onnx(network: TorchNetwork) -> tuple[bytes, float]:
    """The file's contents, and how far its soft maps are from those that PyTorch predicts."""
    with warnings.catch_warnings():
        # Tracing warns of every size that it fixes. The check below finds any that matters.
        warnings.simplefilter("ignore")
        contents = _export(_Graph(network).eval().requires_grad_(False))
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(contents, options, ["CPUExecutionProvider"])
    except Exception as error:
        raise ValueError(f"the ONNX graph fails to load ({error})") from error
    difference = 0.0
    for image, detail in zip(map(_blotches, _CHECKED_SIZES), _CHECKED_DETAILS, strict=True):
        (expected,) = Predictor(network, Sizing("full")).predict([image])
        inputs = {names.PHOTO: image}
        if network.traits.outer_levels:
            expected, inputs[names.DETAIL] = expected.at(detail), np.array(detail, np.float32)
        try:
            edges, soft = session.run(_OUTPUTS, inputs)
            difference = max(float(np.abs(soft - expected.soft()).max()), difference)
        except Exception as error:
            raise ValueError(f"the ONNX graph fails at {image.shape[:2]} ({error})") from error
        # A pixel that all but ties with its neighbour may fall on either side of suppression.
        is_alike = expected.working or np.mean(np.abs(edges - expected.thin()) > 0.01) < 0.01
        if not (difference <= _TOLERANCE and is_alike):
            raise ValueError(f"the ONNX graph is off by {difference:.2g} at {image.shape[:2]}")
    return contents, difference


class _Graph(nn.Module):
    """From (H, W, 3) RGB of 8 bits to the thin and the soft (H, W) map, as `Prediction` goes."""

    def __init__(self, network: TorchNetwork) -> None:
        super().__init__()
        self.detector, self.traits = network.detector, network.traits

    def forward(self, image: Tensor, detail: Tensor | None = None) -> tuple[Tensor, ...]:
        return tuple(self.named(image, detail).values())

    def named(self, image: Tensor, detail: Tensor | None = None) -> dict[str, Tensor]:
        """The outputs, and then the tensors at which `OnnxNetwork` cuts."""
        traits, size, cuts = self.traits, image.shape[:2], {}
        if traits.scale != 1:
            image = cuts[names.VIEW] = resize_photo(image, scaled(size, traits.scale), torch)
        soft = self.detector.score_rgb(image.permute(2, 0, 1)[None])
        cuts[names.SCORES] = soft[0, 0] if detail is None else soft[0]
        if detail is not None:
            soft = blend(soft[0], detail.clamp(0, 1), traits.outer_levels, torch)[None, None]
        maps = finish(self.detector, traits, soft, size)
        if traits.sharpens:
            cuts |= {names.STRENGTH: maps.broad, names.SHARPENED: maps.sharpened}
        return {"edges": suppressed(maps.ridges, traits)[0, 0], "soft": maps.soft[0, 0], **cuts}


def _export(graph: _Graph) -> bytes:
    file, inputs = io.BytesIO(), {names.PHOTO: torch.tensor(_blotches((333, 421)))}
    if graph.traits.outer_levels:
        inputs[names.DETAIL] = torch.tensor(DEFAULT_DETAIL)
    tensors = graph.named(*inputs.values())
    sides = {name: (each.ndim - 2, each.ndim - 1) for name, each in tensors.items()}
    sides |= {names.VIEW: (0, 1)} if names.VIEW in sides else {}
    exporter: dict[str, Any] = {"dynamo": False} if torch.__version__ >= "2.5" else {}
    torch.onnx.export(
        graph,
        tuple(inputs.values()),
        file,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=list(tensors),
        dynamic_axes={name: {axis: f"{name}_{axis}" for axis in sides[name]} for name in sides}
        | {name: {0: "height", 1: "width"} for name in (names.PHOTO, *_OUTPUTS)},
        opset_version=17,
        **exporter,
    )
    model = onnx.load_from_string(file.getvalue())
    model.graph.value_info.extend(model.graph.output[len(_OUTPUTS) :])
    del model.graph.output[len(_OUTPUTS) :]
    header = json.dumps({"format_version": names.FORMAT_VERSION, **asdict(graph.traits)})
    properties = {"threshold": str(graph.traits.threshold), names.KEY: header}
    if names.DETAIL in inputs:
        # An input that has a value of its own may be left out.
        default = onnx.numpy_helper.from_array(inputs[names.DETAIL].numpy(), names.DETAIL)
        model.graph.initializer.append(default)
        properties["thresholds"] = json.dumps(list(map(graph.traits.threshold_at, LEVELS)))
    onnx.helper.set_model_props(model, properties)
    return model.SerializeToString()


def _blotches(size: tuple[int, int]) -> np.ndarray:
    """A grainy (H, W, 3) image with edges in it."""
    generator = torch.Generator().manual_seed(0)
    blotches = interpolate(torch.rand(1, 3, 5, 6, generator=generator), size, mode="bicubic") > 0.5
    grain = torch.randint(40, (*size, 3), generator=generator)
    return (200 * blotches[0].permute(1, 2, 0) + grain).to(torch.uint8).contiguous().numpy()
