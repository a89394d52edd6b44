"""BRIND, by Pu, Huang, Guan and Ling (ICCV 2021), as Soria et al. merged its four kinds of edge."""

from functools import partial

from .recipe import Part, Recipe, join_annotators

_store = partial(join_annotators, threshold=0.5)

# Its photos are BSDS500's, and stay in that folder.
BRIND = Recipe(
    name="brind",
    title="BRIND",
    where="https://github.com/xavysp/BRIND",
    parts={
        "groundTruth/trainval": Part("train labels", r"train_gt/gt_all/(\d+)\.png", 300, _store),
        "groundTruth/test": Part("test labels", r"test_gt/(\d+)\.png", 200, _store),
    },
    pairs=[],
    max_bytes=2_000_000_000,
)
