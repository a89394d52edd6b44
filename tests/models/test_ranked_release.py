import pytest
import torch
from mmengine.config import Config
from mmengine.runner import load_checkpoint
from mmseg.models.decode_heads import UPerHead
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from timm.models.swin_transformer import SwinTransformer
from torch import nn
from torch.nn.functional import interpolate

from mmseg_edge.paths import configs_folder

pytestmark = pytest.mark.usefixtures("plugin")
SWIN = {"depths": (2, 2, 2, 2), "num_heads": (1, 2, 4, 8)}
WIDTHS = [8, 16, 32, 64]


class Release(nn.Module):
    """The released model, from timm's Swin and mmseg's own head."""

    def __init__(self):
        super().__init__()
        # At 224, timm would leave out the last stage's shift.
        self.swin = SwinTransformer(img_size=448, embed_dim=8, **SWIN)
        self.norms = nn.ModuleList(map(nn.LayerNorm, WIDTHS))
        self.head = UPerHead(in_channels=WIDTHS, in_index=(0, 1, 2, 3), channels=8, num_classes=1)
        for parameter in *self.swin.parameters(), *self.norms.parameters():
            parameter.data += 0.1 * torch.randn_like(parameter)

    def forward(self, bgr):
        mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
        features, levels = self.swin.patch_embed((bgr / 255 - mean) / std), []
        for stage, norm in zip(self.swin.layers, self.norms, strict=True):
            features = stage(features)
            levels.append(norm(features).permute(0, 3, 1, 2))
        return interpolate(self.head(levels).sigmoid(), scale_factor=4, mode="bilinear")

    def checkpoint(self):
        state = {
            k: v for k, v in self.swin.state_dict().items() if not k.startswith(("head", "norm"))
        }
        for stage in range(4):
            old, new = f"layers.{stage}.downsample", f"layers.{stage - 1}.downsample"
            state = {key.replace(old, new): value for key, value in state.items()}
            state |= self.norms[stage].state_dict(prefix=f"norm{stage}.")
            for block in range(2):
                index = self.swin.layers[stage].blocks[block].attn.relative_position_index
                state[f"layers.{stage}.blocks.{block}.attn.relative_position_index"] = index
        state = {f"backbone.{key}": value for key, value in state.items()}
        state |= self.head.state_dict(prefix="decode_head.")
        state |= {f"decode_head.last_norm.{name}": torch.ones(1) for name in ("weight", "bias")}
        return {"meta": {"iter": 250_000}, "state_dict": state, "optimizer": {}}


def ours(channels=8):
    path = configs_folder() / "ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py"
    config = Config.fromfile(path).model
    config.backbone.update(embed_dims=8, **SWIN)
    config.decode_head.channels, config.test_cfg.mode = channels, "whole"
    return MODELS.build(config).eval()


@torch.no_grad()
def test_the_published_config_computes_what_the_release_does(tmp_path):
    release, model = Release().eval(), ours()
    torch.save(release.checkpoint(), tmp_path / "release.pth")
    load_checkpoint(model, str(tmp_path / "release.pth"))
    bgr = torch.randint(256, (3, 448, 448), dtype=torch.uint8)
    batch = {"inputs": [bgr], "data_samples": [SegDataSample(metainfo={"ori_shape": (448, 448)})]}
    expected = release(bgr[None])[0]
    assert (expected - release(bgr.flip(0)[None])[0]).abs().median() > 1e-3
    torch.testing.assert_close(
        model.test_step(batch)[0].pred_edge_map.data, expected, atol=1e-5, rtol=0
    )
    with pytest.raises(ValueError, match="another shape"):
        load_checkpoint(ours(channels=16), str(tmp_path / "release.pth"))
