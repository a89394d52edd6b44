"""NYUD v2, by Silberman et al. (ECCV 2012), as Gupta et al. (ECCV 2014) cropped and labelled it."""

from functools import partial

from .recipe import Part, Recipe, join_annotators

_ARCHIVE = "http://mftp.mmcheng.net/liuyun/rcf/data/NYUD.tar.gz"
_TEST_LABELS = (
    "them from https://drive.google.com/file/d/1M5g3T1QXAGmu9mBQl_oqb3MAYj8MA1ML/view or "
    "http://www.cs.berkeley.edu/~sgupta/eccv14/eccv14-data.tgz, as they are published apart"
)
_PNG = r"(img_\d+)\.png"
_LABELS = "(?:groundtruth|gt)/(?:test/)?"
# The training labels are in GT/GT, and in EDTER's copy also in GT_05/GT and GT_15/GT.
_NOT_TRAINING = r"(?<!/gt/)(?<!/gt_\d\d/)"
_TRAINVAL, _TEST, _RUN = 795, 654, 16
_as_mat = partial(join_annotators, threshold=0.5)


def _splits(names: list[str]) -> dict[str, list[str]]:
    """Every fifth run of images, since neighbours often show the same room."""
    run = min(_RUN, max(len(names) // 5, 1))
    return {"val": [name for index, name in enumerate(names) if index // run % 5 == 1]}


# Only the originals are taken: training draws the flips, turns and scales by itself.
NYUD = Recipe(
    name="nyud",
    title="NYUD",
    where=_ARCHIVE,
    parts={
        "images/trainval": Part("training images", f"train/images/images/{_PNG}", _TRAINVAL),
        "groundTruth/trainval": Part("training labels", f"train/gt/gt/{_PNG}", _TRAINVAL, _as_mat),
        "images/test": Part("test images", f"test/images/{_PNG}", _TEST),
        "groundTruth/test": Part(
            "test labels",
            rf"{_LABELS}(img_\d+)\.mat",
            _TEST,
            _as_mat,
            fallback=rf"(?:{_NOT_TRAINING}{_LABELS}{_PNG}|(img_\d+)\.mat)",
            picked_by="images/test",
            where=_TEST_LABELS,
        ),
        "hha/trainval": Part(
            "HHA training images", f"train/hha/hha/{_PNG}", _TRAINVAL, where=_ARCHIVE
        ),
        "hha/test": Part("HHA test images", f"test/hha/{_PNG}", _TEST, where=_ARCHIVE),
    },
    pairs=[
        (f"{images}/{split}", f"groundTruth/{split}")
        for images in ("images", "hha")
        for split in ("trainval", "test")
    ],
    max_bytes=50_000_000_000,
    splits=_splits,
)
