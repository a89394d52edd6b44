"""Set a model's strokes beside its thin map at a plain threshold, on labelled images."""

import argparse
from pathlib import Path

import numpy as np
from scipy import ndimage

from mmseg_edge.apis.rendering import strokes_of
from mmseg_edge.benchmark import evaluate
from mmseg_edge.drawing import draw
from mmseg_edge.drawing.curves import fit_splines
from mmseg_edge.io import Labels, list_samples
from mmseg_edge.io.photos import read_photo
from mmseg_edge.networks import open_network
from mmseg_edge.prediction import Predictor, Sizing

SPECK = 5

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("images", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--protocol", default="bsds")
    parser.add_argument("--label-polarity")
    args = parser.parse_args()
    samples = list_samples(args.images, args.labels)
    labels = [Labels(tuple(each.labels), args.label_polarity).annotations() for each in samples]
    predictor = Predictor(open_network(args.model), Sizing())
    predictions = [predictor.predict([read_photo(each.image)])[0] for each in samples]
    strokes = list(map(strokes_of, predictions))

    for name, masks in {
        "plain threshold": [each.thin() >= each.threshold for each in predictions],
        "strokes": [draw(each) > 0 for each in strokes],
    }.items():
        numbered = (ndimage.label(each, np.ones((3, 3)))[0] for each in masks)
        pieces = np.concatenate([np.bincount(each.ravel())[1:] for each in numbered])
        f = evaluate(masks, labels, protocol=args.protocol, nms=False, thresholds=1).ods
        specks = np.mean(pieces <= SPECK)
        print(f"{name:16} F {f:.4f}  specks {specks:.1%}  mean piece {pieces.mean():.0f} pixels")
    points = sum(len(each.points) for each in strokes)
    controls = sum(len(spline) for each in strokes for spline in fit_splines(each))
    print(f"A stroke has {points / sum(map(len, strokes)):.0f} points, and its path", end=" ")
    print(f"{controls / points:.1%} of those")
