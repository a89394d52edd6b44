"""The segmentor: an image in, a calibrated edge map out.

Shapes: B images, each H rows by W columns.
"""

from typing import Any

from mmengine.runner.checkpoint import load_state_dict
from mmengine.structures import PixelData
from mmseg.models.decode_heads.decode_head import BaseDecodeHead
from mmseg.models.segmentors import EncoderDecoder
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from torch import Tensor
from torch.nn.functional import interpolate, pad

from ..io.model_files import read_model
from ..ops import faded_ridges, mirror_pad, ridge_mask, smooth
from .backbones.swin import SwinEncoder
from .calibration import Calibration
from .heads.base import EdgeHead
from .prediction_settings import complete_test_cfg
from .ranked_release import convert_ranked_release, is_ranked_release
from .weights import check_fit


@MODELS.register_module()
class EdgeDetector(EncoderDecoder):
    """mmseg's `EncoderDecoder` for edges.

    Each prediction gets `pred_edge_map`, (1, H, W) strengths in [0, 1] at the image's own size,
    and `edge_threshold`, the calibration's threshold. If the head has an NMS layer, then
    `edge_is_thin` is true. `pred_soft_map` is the map before that layer, and `pred_broad_map` the
    one before any sharpener too.

    Args:
        test_cfg: `mode` is "whole", or "slide" with a `crop_size` and a `stride`. The image, or
            each window, is padded to a multiple of `size_divisor` (32). With `flip`, the scores
            are averaged with those of the mirrored image. `nms=False` skips the NMS layer.
        weights: "bundled", or a model file of ours, to start training from. mmengine's `load_from`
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
        self.calibration = Calibration()
        self.weights, self.strict_checkpoints = weights, strict_checkpoints

    def init_weights(self) -> None:
        if self.weights:
            self.backbone.weights = None
        super().init_weights()
        if self.weights:
            load_state_dict(self, read_model(self.weights).weights)

    def _load_from_state_dict(self, state_dict: dict, prefix: str, *args: Any) -> None:
        if is_ranked_release(state_dict) and isinstance(self.backbone, SwinEncoder):
            converted = convert_ranked_release(state_dict, self)
            state_dict.clear()
            state_dict.update(converted)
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

    def score_rgb(self, images: Tensor) -> Tensor:
        """The uncalibrated (B, 1, H, W) probabilities of (B, 3, H, W) RGB images from 0 to 255."""
        inputs, preprocessor = images.float(), self.data_preprocessor
        # The pipelines load BGR. mmseg's versions differ in what they call its conversion.
        if not any(vars(preprocessor).get(f"{each}channel_conversion") for each in ("", "_")):
            inputs = inputs.flip(1)
        if hasattr(preprocessor, "mean"):
            inputs = (inputs - preprocessor.mean) / preprocessor.std
        return self.inference(inputs, [{}])

    @property
    def applies_nms(self) -> bool:
        return self.decode_head.nms is not None and self.test_cfg.nms

    def sharpen(self, strength: Tensor) -> Tensor:
        """Put calibrated (B, 1, H, W) maps through the head's sharpener, if it has one."""
        sharpener = self.decode_head.sharpener
        return strength if sharpener is None else sharpener(strength)

    def suppress(self, strength: Tensor, enlarged: int = 1) -> Tensor:
        """Thin (B, 1, H, W) maps with the head's NMS layer, or else as the scorer would.

        A map that was `enlarged` several times has ridges as many times as wide.
        """
        if self.applies_nms and enlarged == 1:
            return self.decode_head.nms(strength)
        smoothed = smooth(strength, enlarged)
        # The threshold was fitted on the layer's values, so they must stay as high.
        if self.applies_nms and not self.decode_head.nms.as_scorer:
            return strength * ridge_mask(smoothed, enlarged)
        return faded_ridges(smoothed, enlarged)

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
        return self.slide_inference(padded, [{}])[..., :height, :width]

    def encode_decode(self, inputs: Tensor, batch_img_metas: list[dict]) -> Tensor:
        # At other sizes the strides round up, and enlarging the output would shift the edges.
        height, width = inputs.shape[2:]
        divisor = self.test_cfg.size_divisor
        padded = _mirrored(inputs, -height % divisor, -width % divisor)
        scores = super().encode_decode(padded, [{"img_shape": padded.shape[2:]}])
        return scores[..., :height, :width]

    def postprocess_result(
        self, seg_logits: Tensor, data_samples: list[SegDataSample] | None = None
    ) -> list[SegDataSample]:
        """Calibrate the (B, 1, H, W) probabilities, which mmseg's signature calls logits."""
        if seg_logits.isnan().any():
            raise ValueError("the model's scores contain NaN: its weights or its input are broken")
        data_samples = data_samples or [SegDataSample() for _ in seg_logits]
        for scores, sample in zip(seg_logits, data_samples, strict=True):
            self.set_prediction(sample, self.calibration(_undo_geometry(scores, sample.metainfo)))
        return data_samples

    def set_prediction(self, sample: SegDataSample, strength: Tensor) -> None:
        """Store a calibrated (1, H, W) map. It is thinned here, after all the averaging."""
        soft = self.sharpen(strength[None])
        edges = self.suppress(soft) if self.applies_nms else soft
        sample.pred_broad_map = PixelData(data=strength)
        sample.pred_soft_map = PixelData(data=soft[0])
        sample.pred_edge_map = PixelData(data=edges[0])
        sample.edge_is_thin = self.applies_nms
        sample.edge_threshold = self.calibration.threshold.item()


def _mirrored(images: Tensor, rows: int, columns: int) -> Tensor:
    """Constant or repeated padding would draw a false edge along the image's border."""
    return mirror_pad(mirror_pad(images, 2, 0, rows), 3, 0, columns)


def _shortfall(size: int, wanted: int) -> int:
    """max(wanted - size, 0), in a form that an exported graph keeps for every size."""
    return (wanted - size + abs(wanted - size)) // 2


def _undo_geometry(scores: Tensor, meta: dict) -> Tensor:
    """Reverse the test pipeline's padding, flip and resize on (1, H, W) scores."""
    padding = meta.get("img_padding_size", meta.get("padding_size", ()))
    scores = pad(scores, [-side for side in padding])
    if meta.get("flip"):
        dims = {"horizontal": [2], "vertical": [1], "diagonal": [1, 2]}
        scores = scores.flip(dims[meta["flip_direction"]])
    size = meta.get("ori_shape", scores.shape[1:])[:2]
    return interpolate(scores[None], size, mode="bilinear")[0]
