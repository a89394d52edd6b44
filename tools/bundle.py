"""Make a checkpoint the bundled model: write both of its files into the package."""

import argparse

import numpy as np
import onnx
import onnx.utils

from mmseg_edge.apis.loading import load_model, torch_network
from mmseg_edge.apis.onnx_graph import checked_onnx
from mmseg_edge.io.model_files import portable_bytes
from mmseg_edge.io.writing import write_whole
from mmseg_edge.paths import BUNDLED, bundled_model
from mmseg_edge.prediction.onnx_network import PHOTO, SCORES


def scoring_part(contents: bytes) -> bytes:
    """Just the network, with weights in half precision wherever that loses nothing."""
    whole = onnx.load_from_string(contents)
    part = onnx.utils.Extractor(whole).extract_model([PHOTO], [SCORES])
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
    parser.add_argument("checkpoint")
    detector, stored = load_model(parser.parse_args().checkpoint)
    if (traits := detector.network().traits).scale != 1 or traits.sharpens:
        parser.error("the bundled graph has no place for a scale or a sharpener")
    write_whole(bundled_model(), portable_bytes(stored, half=True))
    contents, _ = checked_onnx(torch_network(BUNDLED, "cpu", None))
    write_whole(bundled_model(".onnx"), scoring_part(contents))
