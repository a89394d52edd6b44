"""The segmentor: an image in, a calibrated edge map out.

Shapes: B images, each H rows by W columns. L is 3 with levels of detail, and otherwise 1.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmengine.runner.checkpoint import load_state_dict
from mmengine.structures import PixelData
from mmseg.models import SegDataPreProcessor
from mmseg.models.decode_heads.decode_head import BaseDecodeHead
from mmseg.models.segmentors import EncoderDecoder
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from torch import Tensor
from torch.nn.functional import pad

from ..ops import mirror_pad
from ..prediction import Prediction, Predictor, Sizing, View
from ..prediction.sizes import shrinkage
from .backbones.frozen import FrozenEncoders
from .backbones.swin import SwinEncoder
from .calibration import Calibration
from .heads.base import EdgeHead
from .prediction_settings import complete_test_cfg
from .ranked_release import convert_ranked_release, is_ranked_release
from .torch_network import TorchNetwork
from .weights import check_fit, starting_weights
from .windows import in_windows


@MODELS.register_module()
class EdgeDetector(EncoderDecoder):
    """mmseg's `EncoderDecoder` for edges.

    Each prediction gets `pred_edge_map`, (1, H, W) strengths in [0, 1] at the image's own size,
    and `edge_threshold`, the calibration's threshold. If the head has an NMS layer, then
    `edge_is_thin` is true. `pred_soft_map` is the map before that layer, and `pred_sem_seg` marks
    the pixels of the thin map that reach the threshold.

    Args:
        test_cfg: `mode` is "whole", or "slide" with a `crop_size` and a `stride`. The image, or
            each window, is padded to a multiple of `size_divisor` (32). The image is enlarged by
            `scale`, and `size` is that of `Sizing`. With `flip`, the scores are averaged with those
            of the mirrored image. `calibrate=False` skips the curve, and `nms=False` the NMS layer.
            `detail` is from 0 to 1, for a head `with_detail`. `least_offset` raises the
            calibration's `offset`, which keeps more faint pixels in the thin map.
        weights: A model's name or file, to start training from. mmengine's `load_from`
            would also be what `--resume` resumes.
        strict_checkpoints: Refuse a checkpoint that does not fit, where mmengine would only warn
            and go on with random layers. Switch it off to fine-tune with another head.
        **kwargs: Those of `EncoderDecoder`. The head's `in_channels` default to the backbone's.
    """

    def __init__(
        self,
        test_cfg: dict | None = None,
        weights: str | None = None,
        strict_checkpoints: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(test_cfg=complete_test_cfg(test_cfg), **kwargs)
        for head in self.modules():
            if isinstance(head, BaseDecodeHead) and not isinstance(head, EdgeHead):
                raise TypeError(f"EdgeDetector needs an edge head, not {type(head).__name__}")
        self.calibration = Calibration(self.decode_head.with_detail)
        self.network().traits.check_detail(self.test_cfg.detail)
        self.weights, self.strict_checkpoints = weights, strict_checkpoints

    def init_weights(self) -> None:
        if self.weights:
            self.backbone.weights = None
        super().init_weights()
        if self.weights:
            load_state_dict(self, starting_weights(self, self.weights))

    def _load_from_state_dict(self, state_dict: dict, prefix: str, *args: Any) -> None:
        if is_ranked_release(state_dict) and isinstance(self.backbone, SwinEncoder):
            converted = convert_ranked_release(state_dict, self)
            state_dict.clear()
            state_dict.update(converted)
        self.calibration.complete(state_dict, f"{prefix}calibration.")
        if self.strict_checkpoints and not prefix:
            check_fit(self, state_dict)
        super()._load_from_state_dict(state_dict, prefix, *args)

    def _init_decode_head(self, decode_head: dict) -> None:
        if "in_channels" not in decode_head:
            source = self.neck if self.with_neck else self.backbone
            if not isinstance(widths := getattr(source, "out_channels", None), list | tuple):
                raise ValueError(
                    f"{type(source).__name__} does not list its levels' widths: give the head "
                    "`in_channels`"
                )
            decode_head = {**decode_head, "in_channels": widths}
        super()._init_decode_head(decode_head)

    def loss(self, inputs: Tensor, data_samples: list[SegDataSample]) -> dict:
        wholes = [sample.get("surroundings") for sample in data_samples]
        if not (isinstance(self.backbone, FrozenEncoders) and any(wholes)):
            return super().loss(inputs, data_samples)
        if not all(wholes):
            raise ValueError("use RandomViewCrop in the pipelines of all datasets, or of none")
        wholes = [(self._normalised(bgr.flip(0)[None])[0], corner) for bgr, corner in wholes]
        features = self.backbone(inputs, wholes)
        features = self.neck(features) if self.with_neck else features
        losses = self._decode_head_forward_train(features, data_samples)
        if self.with_auxiliary_head:
            losses |= self._auxiliary_head_forward_train(features, data_samples)
        return losses

    def score_rgb(self, images: Tensor) -> Tensor:
        """The uncalibrated (B, L, H, W) probabilities of (B, 3, H, W) RGB images from 0 to 255."""
        return self.inference(self._normalised(images), [{}])

    def _normalised(self, images: Tensor) -> Tensor:
        preprocessor = self.data_preprocessor
        if type(preprocessor).forward is not SegDataPreProcessor.forward:
            # A user's own, which expects what the pipelines load.
            batch = {"inputs": list(images.flip(1)), "data_samples": None}
            return preprocessor(batch, False)["inputs"]
        inputs = images.to(self.calibration.scores.device, self.calibration.scores.dtype)
        # The pipelines load BGR. mmseg's versions differ in what they call its conversion.
        if not any(vars(preprocessor).get(f"{each}channel_conversion") for each in ("", "_")):
            inputs = inputs.flip(1)
        if hasattr(preprocessor, "mean"):
            inputs = (inputs - preprocessor.mean) / preprocessor.std
        return inputs

    @property
    def applies_nms(self) -> bool:
        return self.decode_head.nms is not None and self.test_cfg.nms

    def inference(self, inputs: Tensor, batch_img_metas: list[dict]) -> Tensor:
        scores = self._score_once(inputs)
        if self.test_cfg.flip:
            scores = (scores + self._score_once(inputs.flip(3)).flip(3)) / 2
        return scores

    def _score_once(self, inputs: Tensor) -> Tensor:
        if self.test_cfg.mode == "whole":
            return self.encode_decode(inputs, [{}])
        # Every window has the size that the model was trained on, also in a smaller image.
        height, width = inputs.shape[2:]
        rows, columns = self.test_cfg.crop_size
        padded = _mirrored(inputs, _shortfall(height, rows), _shortfall(width, columns))
        scores = in_windows(
            lambda each: self.encode_decode(each, [{}]),
            padded,
            (rows, columns),
            self.test_cfg.stride,
        )
        return scores[..., :height, :width]

    def encode_decode(self, inputs: Tensor, batch_img_metas: list[dict]) -> Tensor:
        # At other sizes the strides round up, and enlarging the output would shift the edges.
        height, width = inputs.shape[2:]
        divisor = self.test_cfg.size_divisor
        padded = _mirrored(inputs, -height % divisor, -width % divisor)
        scores = super().encode_decode(padded, [{"img_shape": padded.shape[2:]}])
        return scores[..., :height, :width]

    def network(self) -> TorchNetwork:
        """This detector for the predictor, with its calibration and settings as they are now."""
        return TorchNetwork(self)

    def test_step(self, data: dict, scales: Sequence[float] | None = None) -> list[SegDataSample]:
        """Predict a pipeline's batch, as `detect` would at these multiples of its working size."""
        samples = data.get("data_samples") or [SegDataSample() for _ in data["inputs"]]
        predictions = self.predictions({**data, "data_samples": samples}, scales)
        return list(map(self.finished, predictions, samples))

    val_step = test_step

    def predictions(self, data: dict, scales: Sequence[float] | None = None) -> list[Prediction]:
        """The scores of a pipeline's BGR images, to which further views can still be added."""
        network, samples = self.network(), data["data_samples"]
        photos = [image.flip(0).permute(1, 2, 0).cpu().numpy() for image in data["inputs"]]
        shapes = {photo.shape[:2] for photo in photos}
        if any(_was_moved(sample, shapes) for sample in samples):
            scores = [torch.from_numpy(network.score(photo[None])[0]) for photo in photos]
            return [_as_given(network, *each) for each in zip(scores, samples, strict=True)]
        predictor = Predictor(network, Sizing(self.test_cfg.size, scales), self.test_cfg.detail)
        least = min(shrinkage(each, network.traits) for each in shapes)
        if self.test_cfg.size == "auto" and least < 1:
            warnings.warn(
                "some images are far larger than those the model learned from, and are shrunk; "
                "to test at their own size, set model.test_cfg.size=full",
                stacklevel=1,
            )
        batches = [photos] if len(shapes) == 1 else [[photo] for photo in photos]
        return [prediction for batch in batches for prediction in predictor.predict(batch)]

    def postprocess_result(
        self, seg_logits: Tensor, data_samples: list[SegDataSample] | None = None
    ) -> list[SegDataSample]:
        """Finish the (B, L, H, W) probabilities, which mmseg's signature calls logits."""
        network, samples = self.network(), data_samples or [SegDataSample() for _ in seg_logits]
        return [
            self.finished(_as_given(network, scores, sample), sample)
            for scores, sample in zip(seg_logits, samples, strict=True)
        ]

    def finished(self, prediction: Prediction, sample: SegDataSample) -> SegDataSample:
        """Store a prediction's maps in its sample."""
        soft, thin = prediction.soft(), prediction.thin()
        sample.edge_is_thin = self.applies_nms
        sample.edge_threshold = prediction.threshold
        maps = {
            "pred_soft_map": soft,
            "pred_edge_map": thin if self.applies_nms else soft,
            "pred_sem_seg": (thin >= sample.edge_threshold).astype(np.int64),
        }
        for name, values in maps.items():
            tensor = torch.from_numpy(values)[None].to(self.calibration.scores.device)
            setattr(sample, name, PixelData(data=tensor))
        return sample


def _mirrored(images: Tensor, rows: int, columns: int) -> Tensor:
    """Constant or repeated padding would draw a false edge along the image's border."""
    return mirror_pad(mirror_pad(images, 2, 0, rows), 3, 0, columns)


def _shortfall(size: int, wanted: int) -> int:
    """max(wanted - size, 0), in a form that an exported graph keeps for every size."""
    return (wanted - size + abs(wanted - size)) // 2


def _was_moved(sample: SegDataSample, shapes: set[tuple[int, ...]]) -> bool:
    """Whether the pipeline has resized or flipped the image itself."""
    is_resized = "ori_shape" in sample and tuple(sample.ori_shape[:2]) not in shapes
    return is_resized or bool(sample.get("flip"))


def _as_given(network: TorchNetwork, scores: Tensor, sample: SegDataSample) -> Prediction:
    """From the (L, H, W) or (H, W) scores of an image that its pipeline has changed."""
    meta = sample.metainfo
    padding = meta.get("img_padding_size", meta.get("padding_size", ()))
    scores = pad(scores.detach(), [-side for side in padding])
    if meta.get("flip"):
        dims = {"horizontal": [-1], "vertical": [-2], "diagonal": [-2, -1]}
        scores = scores.flip(dims[meta["flip_direction"]])
    height, width = meta.get("ori_shape", scores.shape[-2:])[:2]
    scores = scores.squeeze(0) if scores.ndim == 3 else scores
    view = View(scores.float().cpu().numpy(), network.traits)
    return Prediction(network, [view], (height, width), detail=network.detector.test_cfg.detail)
