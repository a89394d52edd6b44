"""Running the bundled model, or an exported file, in onnxruntime.

An exported graph goes all the way from a photo to its thin map. The predictor needs only its
learned steps, which lie between these tensors.
"""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ..io import decoding, naming
from ..paths import BUNDLED, packaged
from ..ridges import Map
from ..threads import core_count
from .network import Photo, Traits

FORMAT_VERSION, KEY = 1, "mmseg-edge"
PHOTO, DETAIL = "image", "detail"
VIEW, SCORES, STRENGTH, SHARPENED = "view", "scores", "strength", "sharpened"
SHARPENER_SUFFIX = ".sharpener.onnx"
_GPU_PROVIDERS: dict[str, dict[str, Any]] = {
    # Photos differ in size, and TF32 would be too coarse for scores that all lie near 0.5.
    "CUDAExecutionProvider": {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": 0},
    "MIGraphXExecutionProvider": {},
    "ROCMExecutionProvider": {},
    "DmlExecutionProvider": {},
}


class OnnxNetwork:
    """A `Network` from "bundled", or from an .onnx file of ours."""

    # The graph takes one photo. The predictor's threads run several at once.
    batch_pixels = 0

    def __init__(self, source: str | Path, device: str | None = None) -> None:
        self._providers = _providers(device)
        if source == BUNDLED:
            # It is cut already, which saves importing the library that cuts.
            self._scorer = self._session(packaged(BUNDLED, ".onnx").read_bytes())
            self.traits = _traits(self._scorer.get_modelmeta().custom_metadata_map)
        else:
            contents = Path(source).expanduser().read_bytes()
            with naming(source), decoding():
                self._cut(contents)
        if device not in (None, "cpu") and self._scorer.get_providers()[0] not in _GPU_PROVIDERS:
            raise ValueError(f"the device {device} cannot be used: onnxruntime failed to start it")

    def score(self, photos: Photo) -> Map:
        return np.stack([_run(self._scorer, each) for each in photos])

    def sharpen(self, strengths: Map) -> Map:
        return np.stack([_run(self._sharpener, each[None, None])[0, 0] for each in strengths])

    @cached_property
    def _sharpener(self) -> Any:
        """The bundled model's, which its thin maps do not need. Any other is cut from its file."""
        return self._session(packaged(BUNDLED, SHARPENER_SUFFIX).read_bytes())

    def _cut(self, contents: bytes) -> None:
        import onnx.utils

        model = onnx.load_from_string(contents)
        if any(each.external_data for each in model.graph.initializer):
            raise ValueError("it names other files; export it again as one")
        properties = {each.key: each.value for each in model.metadata_props}
        if KEY not in properties:
            self._scorer = self._session(contents)
            self.traits = _traits_of_whole_graph(model, self._scorer, properties)
            return
        self.traits, cut = _traits(properties), onnx.utils.Extractor(model).extract_model
        start = PHOTO if self.traits.scale == 1 else VIEW
        self._scorer = self._session(cut([start], [SCORES]).SerializeToString())
        if self.traits.sharpens:
            self._sharpener = self._session(cut([STRENGTH], [SHARPENED]).SerializeToString())

    def _session(self, contents: bytes) -> Any:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # Its errors are raised too.
        # As PyTorch counts. onnxruntime would take cores that a job scheduler keeps from us.
        wanted = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(wanted) if wanted.isdigit() else core_count()
        # Idle threads would spin on the cores that read and finish the other photos.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(contents, options, self._providers)


def _run(session: Any, values: np.ndarray) -> Map:
    """The session's last output."""
    try:
        return session.run(None, {session.get_inputs()[0].name: np.ascontiguousarray(values)})[-1]
    except Exception as error:
        raise ValueError(f"onnxruntime failed on {values.shape} values ({error})") from error


def _providers(device: str | None) -> list[Any]:
    kind, _, number = (device or "").partition(":")
    gpus = [
        (name, {**options, "device_id": number or 0})
        for name, options in _GPU_PROVIDERS.items()
        if name in onnxruntime.get_available_providers() and kind != "cpu"
    ]
    if kind not in ("", "cpu") and not (kind == "cuda" and gpus and (number or "0").isdigit()):
        raise ValueError(
            f"the device {device} cannot be used: onnxruntime takes cpu or, with onnxruntime-gpu "
            "installed, cuda"
        )
    return [*gpus[:1], "CPUExecutionProvider"]


def _traits(properties: dict[str, str]) -> Traits:
    header = json.loads(properties[KEY])
    if (version := header.pop("format_version")) != FORMAT_VERSION:
        raise ValueError(f"it has format {version}; upgrade mmseg-edge")
    return Traits(**header)


def _traits_of_whole_graph(model: Any, session: Any, properties: dict[str, str]) -> Traits:
    """A file of version 0.1.0 cannot be cut, so its finished soft map stands for its scores."""
    outputs = [each.name for each in model.graph.output]
    if "threshold" not in properties or outputs != ["edges", "soft"]:
        raise ValueError("it was not written by `mmseg-edge export`")
    noise = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)
    edges, soft = session.run(None, {PHOTO: noise})
    return Traits(
        threshold=float(properties["threshold"]),
        # Its suppression samples once on either side for each pixel of the radius.
        nms_radius=sum(node.op_type == "GridSample" for node in model.graph.node) // 2,
        nms_smooths=bool(((edges > 0) & (edges != soft)).any()),
    )
