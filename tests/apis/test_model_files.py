"""What a stranger's model file can and cannot do."""

import json
import os
from pathlib import Path

import onnx
import pytest
import torch
from safetensors.torch import save_file

from mmseg_edge.apis import EdgeInferencer, export_model
from mmseg_edge.io.model_files import read_model
from mmseg_edge.paths import packaged

PIPELINE = "test_pipeline = [dict(type='LoadImageFromFile')]"


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def checkpoint(path, config=None, **more):
    model = read_model("pico")
    text = f"model = {config or model.config!r}\n{PIPELINE}\n{more.pop('line', '')}"
    torch.save({"meta": {"cfg": text}, "state_dict": model.weights, **more}, path / "a.pth")
    return path / "a.pth"


def test_code_in_the_pickle_or_the_config_is_never_run(tmp_path):
    trace = tmp_path / "ran"
    path = checkpoint(
        tmp_path, extra=MakesFolder(trace), line=f"import os; os.mkdir({str(trace)!r})"
    )
    assert EdgeInferencer(path).threshold == EdgeInferencer("pico").threshold
    path = checkpoint(tmp_path, line=f"model = __import__('os').mkdir({str(trace)!r})")
    with pytest.raises(ValueError, match="code, not data"):
        export_model(path, tmp_path / "b.safetensors")
    torch.save(MakesFolder(trace), path, _use_new_zipfile_serialization=False)
    with pytest.raises(ValueError, match="no checkpoint"):
        EdgeInferencer(path)
    assert not trace.exists()


@pytest.mark.parametrize(
    ("part", "settings", "message"),
    [
        ("backbone", {"type": "os.system"}, "not a module type"),
        ("decode_head", {"norm_cfg": {"type": "subprocess.Popen"}}, "not a module type"),
        ("backbone", {"model_name": "local-dir:folder"}, "not one of timm's"),
        ("backbone", {"checkpoint_path": "other.pth"}, "may not set 'checkpoint_path'"),
        ("backbone", {"_scope_": "mmdet"}, "may not set '_scope_'"),
        ("backbone", {"pretrained": True}, "weights="),
        ("decode_head", {"channels": 20_000}, "limit"),
        ("decode_head", {"channels": 8}, "do not fit"),
        ("decode_head", {"colour": 1}, "does not describe a detector"),
        ("test_cfg", {"size_divisor": 10**6}, "size_divisor"),
    ],
)
def test_only_known_parts_are_built(tmp_path, part, settings, message):
    config = read_model("pico").config
    config[part].update(settings)
    with pytest.raises(ValueError, match=message):
        EdgeInferencer(checkpoint(tmp_path, config))


def test_other_files_are_refused_with_the_reason(tmp_path):
    torch.jit.save(torch.jit.trace(torch.nn.ReLU(), torch.ones(1)), str(tmp_path / "TorchScript"))
    torch.save({"weight": torch.ones(1)}, tmp_path / "no config")
    save_file(
        {"a": torch.ones(1)},
        tmp_path / "upgrade",
        {"mmseg-edge": json.dumps({"format_version": 2})},
    )
    (tmp_path / "cut short").write_bytes(packaged("bundled").read_bytes()[:-9])
    (tmp_path / "weights fail").write_bytes(packaged("bundled").read_bytes()[:-9000] + bytes(9000))
    whole = checkpoint(tmp_path).rename(tmp_path / "contents fail").read_bytes()
    (tmp_path / "contents fail").write_bytes(whole[:99_000] + bytes(9000) + whole[108_000:])
    for path in list(tmp_path.iterdir()):
        with pytest.raises(ValueError, match=rf"cannot be read \(.*{path.name}"):
            EdgeInferencer(path)


def test_an_onnx_file_must_be_ours_and_whole(tmp_path):
    model = onnx.load(Path(__file__).parents[1] / "released/plain.onnx")
    (tmp_path / "cut.onnx").write_bytes(model.SerializeToString()[:5000])
    onnx.helper.set_model_props(model, {"mmseg-edge": json.dumps({"format_version": 2})})
    onnx.save(model, tmp_path / "later.onnx")
    del model.metadata_props[:]
    onnx.save(model, tmp_path / "foreign.onnx")
    onnx.save(model, str(tmp_path / "split.onnx"), save_as_external_data=True, size_threshold=0)
    reasons = {
        "cut": "cannot be read",
        "later": "upgrade",
        "foreign": "not written",
        "split": "other",
    }
    for name, reason in reasons.items():
        with pytest.raises(ValueError, match=rf"{name}\.onnx.*{reason}"):
            EdgeInferencer(tmp_path / f"{name}.onnx")
