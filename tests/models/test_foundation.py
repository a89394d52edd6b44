"""Frozen encoders, against Transformers' implementations of the same published files."""

import copy
import hashlib

import pytest
import torch
from huggingface_hub.errors import LocalEntryNotFoundError
from safetensors.torch import save_file
from torch.nn.functional import interpolate

from mmseg_edge.models import FrozenEncoders, hub
from mmseg_edge.models.backbones.feature_cache import FeatureCache
from mmseg_edge.models.backbones.foundation import Hiera

HIERA = {"type": "Hiera", "scale": 2}
DINO = {"type": "DINOv2", "size": "small", "blocks": (0,)}


def random_encoders(*encoders, cache=None, **settings):
    backbone = FrozenEncoders(encoders, pretrained=False, **settings)
    backbone.cache = cache
    return backbone


@pytest.fixture
def _hub(real_data):
    """Whoever has set up real data also has a network, for 240 MB of weights."""
    pytest.importorskip("transformers", "4.56")


@pytest.mark.usefixtures("_hub")
@torch.no_grad()
def test_hiera_gives_the_features_of_sam():
    from transformers import Sam2Model

    source = Hiera().published
    sam = Sam2Model.from_pretrained(source.repository, revision=source.revision)
    images = torch.randn(1, 3, 112, 272)
    enlarged = interpolate(images, scale_factor=2, mode="bilinear")
    theirs = sam.vision_encoder.backbone(enlarged).intermediate_hidden_states
    for ours, expected in zip(FrozenEncoders([HIERA])(images), theirs, strict=True):
        torch.testing.assert_close(ours, expected.permute(0, 3, 1, 2), atol=1e-3, rtol=1e-3)


@pytest.mark.usefixtures("_hub")
@torch.no_grad()
def test_dinov2_gives_the_features_of_its_makers_weights():
    from transformers import Dinov2Model

    dino, images = Dinov2Model.from_pretrained("facebook/dinov2-small"), torch.randn(2, 3, 96, 160)
    states = dino(interpolate(images, (84, 140), mode="bilinear"), output_hidden_states=True)
    tokens = torch.cat([dino.layernorm(states.hidden_states[k + 1]) for k in (4, 8, 11)], 2)
    (ours,) = FrozenEncoders([{"type": "DINOv2", "size": "small"}])(images)
    torch.testing.assert_close(ours.flatten(2).mT, tokens[:, 1:], atol=1e-3, rtol=1e-3)


def test_levels_join_by_stride_and_only_the_stem_is_stored():
    backbone = random_encoders(HIERA, DINO, stem_channels=4)
    shapes = [tuple(each.shape[1:]) for each in backbone(torch.randn(1, 3, 32, 48))]
    assert shapes == [(100, 16, 24), (192, 8, 12), (384, 4, 6), (768 + 384, 2, 3)]
    assert backbone.out_channels == [width for width, *_ in shapes]
    assert all(key.startswith("stem.") for key in copy.deepcopy(backbone).state_dict())


def test_a_crop_has_the_features_of_its_place_in_the_whole_image(tmp_path):
    backbone = random_encoders(HIERA, DINO, cache=FeatureCache(1, tmp_path))
    image = torch.randn(3, 64, 80)
    wholes = random_encoders(HIERA, DINO)(image[None])
    for _ in "computed", "read":
        crops = backbone(image[None, :, 16:48, 32:], [(image, (16, 32))])
        for crop, whole, stride in zip(crops, wholes, backbone.strides, strict=True):
            expected = whole[..., 16 // stride : 48 // stride, 32 // stride :]
            assert torch.equal(crop, expected.bfloat16().float())


def test_features_are_computed_once_for_each_image_and_encoder(tmp_path):
    computed = []

    def features(image, maker="a", cache=None):
        cache = cache or FeatureCache(1, tmp_path)
        return cache.features(image, maker, lambda: computed.append(1) or [image + 1])[0]

    image = torch.zeros(3, 4, 8)
    assert features(image).equal(features(image.clone()))
    assert len(computed) == 1
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-5])
    assert features(image).eq(1).all()
    assert features(image + 1).eq(2).all()
    assert features(image.view(3, 8, 4)).shape == (3, 8, 4)
    features(image, "b"), features(image, cache=FeatureCache(1, tmp_path, bfloat16=True))
    features(image)
    assert len(computed) == 6


def test_a_full_cache_stays_within_its_budget_and_still_gives_features(tmp_path):
    cache = FeatureCache(1e-5, tmp_path)
    for value in range(10):
        image = torch.full((3, 20, 20), float(value))
        assert cache.features(image, "a", lambda image=image: [image])[0].eq(value).all()
    assert 7000 < sum(each.stat().st_size for each in tmp_path.iterdir()) <= 10_000


def test_encoders_come_from_a_folder_and_offline_the_message_says_what_to_fetch(
    tmp_path, monkeypatch
):
    backbone, asked = FrozenEncoders([DINO, HIERA]), []
    first, second = (each.published for each in backbone.encoders)

    def offline(*args, **kwargs):
        asked.append(kwargs["revision"])
        raise LocalEntryNotFoundError("offline")

    def refuses(cause):
        addresses = (
            f"huggingface.co/{each.repository}/resolve/{each.revision}/" for each in (first, second)
        )
        with pytest.raises(OSError, match="(?s)" + ".*".join([cause, *addresses])):
            backbone(torch.zeros(1, 3, 32, 32))

    monkeypatch.setattr(hub, "hf_hub_download", offline)
    refuses("cannot be downloaded")
    monkeypatch.setenv("MMSEG_EDGE_ENCODERS", str(tmp_path))
    refuses("is missing")
    (path := tmp_path / first.repository / "model.safetensors").parent.mkdir(parents=True)
    save_file({"a": torch.ones(2)}, path)
    refuses("not the published file")
    own = first._replace(sha256=hashlib.sha256(path.read_bytes()).hexdigest())
    assert hub.read_published(own)["a"].tolist() == [1, 1]
    assert asked == [first.revision]


@pytest.mark.parametrize(
    "encoder", [{"type": "SAM"}, {**HIERA, "scale": 3}, {**DINO, "blocks": (12,)}], ids=str
)
def test_bad_settings_are_refused(encoder):
    with pytest.raises(ValueError, match=r"Hiera|DINOv2"):
        FrozenEncoders([encoder])
