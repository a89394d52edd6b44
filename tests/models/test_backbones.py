import pytest
import timm
import torch
from safetensors.torch import save_file
from timm.models.swin_transformer import SwinTransformer

from mmseg_edge.models import SwinEncoder, TimmEncoder

SWIN = {"depths": (2, 2, 2), "num_heads": (1, 2, 4)}


def timm_swin(**options):
    model = SwinTransformer(**{"img_size": 224, "embed_dim": 8, **SWIN, **options}).eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return model


def our_swin(weights, **options):
    options = {"embed_dims": 8, "out_indices": (0, 1, 2), **SWIN, **options}
    encoder = SwinEncoder(weights and str(weights), **options)
    encoder.init_weights()
    encoder.eval()
    return encoder


def in_the_swin_authors_layout(state):
    for stage in 1, 2:
        old, new = f"layers.{stage}.downsample", f"layers.{stage - 1}.downsample"
        state = {key.replace(old, new): value for key, value in state.items()}
    buffers = ["layers.0.blocks.1.attn_mask", "layers.0.blocks.0.attn.relative_position_index"]
    return {"model": state | dict.fromkeys(buffers, torch.zeros(144, 144))}


def as_a_segmentors_backbone(state):
    state = in_the_swin_authors_layout(state)["model"]
    return {f"backbone.{key}": value for key, value in state.items()}


@pytest.mark.parametrize("layout", [dict, in_the_swin_authors_layout, as_a_segmentors_backbone])
def test_converted_swin_computes_what_timms_does(tmp_path, layout):
    theirs, images = timm_swin(), torch.randn(1, 3, 224, 224)
    torch.save(layout(theirs.state_dict()), tmp_path / "swin.pth")
    features = theirs.patch_embed(images)
    for stage, ours in zip(theirs.layers, our_swin(tmp_path / "swin.pth")(images), strict=True):
        features = stage(features)
        expected = torch.nn.functional.layer_norm(features, features.shape[-1:])
        torch.testing.assert_close(ours.permute(0, 2, 3, 1), expected, atol=1e-4, rtol=0)


def test_swin_reads_mmsegs_own_layout(tmp_path):
    original = our_swin(None).state_dict()
    torch.save(original, tmp_path / "swin.pth")
    torch.testing.assert_close(our_swin(tmp_path / "swin.pth").state_dict(), original)


def test_window_12_bias_tables_shrink_to_window_7(tmp_path):
    state = timm_swin(img_size=384, window_size=12).state_dict()
    rows, columns = torch.meshgrid([torch.arange(23.0)] * 2, indexing="ij")
    table = torch.stack([rows.flatten(), columns.flatten()], dim=1)
    state["layers.1.blocks.0.attn.relative_position_bias_table"] = table
    torch.save(state, tmp_path / "swin.pth")
    attention = our_swin(tmp_path / "swin.pth").stages[1].blocks[0].attn.w_msa
    rows, columns = attention.relative_position_bias_table.T.view(2, 13, 13)
    ramp = (torch.arange(13) + 0.5) * 23 / 13 - 0.5
    torch.testing.assert_close(columns, ramp.expand(13, 13), atol=0.15, rtol=0)
    torch.testing.assert_close(rows, columns.T)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"embed_dim": 16}, "another shape"),
        ({"num_heads": (2, 2, 4)}, "another shape"),
        ({"depths": (2, 2, 4)}, "unexpected"),
        ({"depths": (2, 2, 1)}, "missing"),
    ],
)
def test_another_swins_weights_are_refused(tmp_path, options, message):
    torch.save(timm_swin(**options).state_dict(), tmp_path / "swin.pth")
    with pytest.raises(ValueError, match=message):
        our_swin(tmp_path / "swin.pth")


def test_mmsegs_lenient_loading_is_refused():
    with pytest.raises(ValueError, match="weights="):
        SwinEncoder(init_cfg={"type": "Pretrained", "checkpoint": "swin.pth"})


@pytest.mark.parametrize(
    "name",
    [
        "resnet18",
        "mobilenetv3_small_050",
        "convnext_atto",
        "swin_tiny_patch4_window7_224",
        "vit_tiny_patch16_224",
    ],
)
def test_timm_backbones_load_and_take_any_size(tmp_path, name):
    theirs = timm.create_model(name)
    save_file(theirs.state_dict(), tmp_path / "weights.safetensors")
    encoder = TimmEncoder(name, str(tmp_path / "weights.safetensors"))
    encoder.init_weights()

    fingerprints = {parameter.sum().item() for parameter in theirs.parameters()}
    assert all(parameter.sum().item() in fingerprints for parameter in encoder.parameters())
    features = encoder(torch.randn(2, 3, 64, 96))
    assert [level.shape[1] for level in features] == encoder.out_channels
    assert all(3 * level.shape[2] == 2 * level.shape[3] for level in features)


@pytest.mark.parametrize(
    ("name", "message"),
    [("resnet34", "unexpected"), ("resnet10t", "missing"), ("resnet26", "another shape")],
)
def test_another_resnets_weights_are_refused(tmp_path, name, message):
    torch.save(timm.create_model(name).state_dict(), tmp_path / "weights.pth")
    encoder = TimmEncoder("resnet18", str(tmp_path / "weights.pth"), out_indices=(0, 1, 2))
    with pytest.raises(ValueError, match=message):
        encoder.init_weights()


def test_named_weights_are_fetched_only_by_init_weights(monkeypatch):
    create, downloaded = timm.create_model, []

    def create_offline(name, pretrained=False, **options):
        model = create(name, **options)
        downloaded.extend([model] * pretrained)
        return model

    monkeypatch.setattr(timm, "create_model", create_offline)
    encoder = TimmEncoder("resnet18", "resnet18.a1_in1k")
    assert not downloaded
    encoder.init_weights()
    assert torch.equal(encoder.model.conv1.weight, downloaded[0].conv1.weight)
    with pytest.raises(FileNotFoundError, match="neither a file nor a name"):
        TimmEncoder("resnet18", "absent.pth").init_weights()


def test_norm_eval_fixes_batch_statistics():
    encoder = TimmEncoder("resnet18", out_indices=[0], norm_eval=True).train()
    encoder(torch.randn(2, 3, 32, 32))
    assert not encoder.model.bn1.running_mean.any()
