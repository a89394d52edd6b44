"""BSDS500, by Arbeláez, Maire, Fowlkes and Malik (TPAMI 2011), and what extends it."""

from functools import partial

from .recipe import Part, Recipe, join_annotators

_SPLIT_SIZES = {"train": 200, "val": 100, "test": 200}
_URL = "https://www2.eecs.berkeley.edu/Research/Projects/CS/vision/grouping/BSR/BSR_bsds500.tgz"
_ONE_SPLIT = [("images/train", "groundTruth/train")]

BSDS500 = Recipe(
    name="bsds500",
    title="BSDS500",
    where=_URL,
    parts={
        f"{folder}/{split}": Part(f"{split} {what}", rf"{folder}/{split}/([^/]+)\.{suffix}", size)
        for split, size in _SPLIT_SIZES.items()
        for folder, what, suffix in [
            ("images", "images", "(?:jpe?g|png)"),
            ("groundTruth", "labels", "mat"),
        ]
    },
    pairs=[(f"images/{split}", f"groundTruth/{split}") for split in _SPLIT_SIZES],
    max_bytes=2_000_000_000,
    url=_URL,
    sha256="97e49d31764f3912f0c4122707d53062ac9e783ba0f095e447a4d53c1a41af8e",
)

# A copy is named SCALE_ANGLE_1_FLIP_IMAGE. By Xie and Tu (ICCV 2015).
_COPY = r"(?:_scale_([\d.]+))?/([\d.]+_\d_\d)/(\d+)"
HED_BSDS = Recipe(
    name="hed-bsds",
    title="HED-BSDS",
    where="https://vcl.ucsd.edu/hed/HED-BSDS.tar",
    parts={
        "images/train": Part("images", rf"aug_data{_COPY}\.jpe?g", 28_800),
        "groundTruth/train": Part("labels", rf"aug_gt{_COPY}\.png", 28_800),
    },
    pairs=_ONE_SPLIT,
    max_bytes=10_000_000_000,
    soft_labels=True,
)

# Its second folder holds the mirror images, which training draws by itself.
PASCAL = Recipe(
    name="pascal",
    title="PASCAL Context",
    where="http://mftp.mmcheng.net/liuyun/rcf/data/PASCAL.tar.gz",
    parts={
        "images/train": Part("images", r"aug_data/0\.0_0/([^/]+)\.jpe?g", 10_103),
        "groundTruth/train": Part(
            "labels", r"aug_gt/0\.0_0/([^/]+)\.png", 10_103, partial(join_annotators, threshold=0.5)
        ),
    },
    pairs=_ONE_SPLIT,
    max_bytes=10_000_000_000,
)
