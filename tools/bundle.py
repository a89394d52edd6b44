"""Make a checkpoint one of the named models: write its files into the package."""

import argparse

import numpy as np
import onnx
import onnx.utils

from mmseg_edge.apis.onnx_graph import checked_onnx
from mmseg_edge.io.model_files import portable_bytes
from mmseg_edge.io.writing import write_whole
from mmseg_edge.models.loading import load_model, torch_network
from mmseg_edge.paths import BUNDLED, LARGE, packaged
from mmseg_edge.prediction import onnx_network as names


def part_between(whole: onnx.ModelProto, start: str, end: str) -> bytes:
    """One learned step, with weights in half precision wherever that loses nothing."""
    part = onnx.utils.Extractor(whole).extract_model([start], [end])
    part.metadata_props.extend(whole.metadata_props)
    for weights in part.graph.initializer:
        values, name = onnx.numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.ndim > 1 and (np.float16(values) == values).all():
            weights.CopyFrom(onnx.numpy_helper.from_array(np.float16(values), f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            part.graph.node.insert(0, widen)
    return part.SerializeToString()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[BUNDLED, LARGE])
    parser.add_argument("checkpoint")
    args = parser.parse_args()
    detector, stored = load_model(args.checkpoint)
    traits = detector.network().traits
    if args.name == BUNDLED and traits.scale != 1:
        parser.error("the bundled graph has no place for a scale")
    write_whole(packaged(args.name), portable_bytes(stored, half=True))
    if args.name == BUNDLED:
        whole = onnx.load_from_string(checked_onnx(torch_network(BUNDLED, "cpu", None))[0])
        write_whole(packaged(BUNDLED, ".onnx"), part_between(whole, names.PHOTO, names.SCORES))
        if traits.sharpens:
            sharpener = part_between(whole, names.STRENGTH, names.SHARPENED)
            write_whole(packaged(BUNDLED, names.SHARPENER_SUFFIX), sharpener)
