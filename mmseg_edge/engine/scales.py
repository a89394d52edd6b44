"""Handing a config's resizing over to its model, so that tests resize just as `detect` does."""

from typing import Any

from ..io.pipelines import split_scales, with_scale


def move_scales_to_model(config: Any) -> None:
    """Turn the pipelines' `Resize` factors into `test_cfg.scale` and the `scales` of `--tta`.

    Where the pipelines differ, each keeps its own `Resize`, and the model takes what it is given.
    """
    is_tta = config["model"].get("type") == "EdgeTTAModel"
    model = config["model"]["module"] if is_tta else config["model"]
    val, test = (
        (config.get(name) or {}).get("dataset", {})
        for name in ("val_dataloader", "test_dataloader")
    )
    if not isinstance(model, dict) or model.get("type") not in ("EdgeDetector", "RGBHHADetector"):
        return
    if is_tta:
        rest, scales = split_scales(test.get("pipeline", ()))
        if scales:
            test["pipeline"], config["model"]["scales"] = rest, scales
    _, own = split_scales(config.get("test_pipeline", ()))
    places = [(config, "test_pipeline"), (val, "pipeline"), (test, "pipeline")][: 3 - is_tta]
    splits = [(owner, key, *split_scales(owner.get(key, ()))) for owner, key in places if owner]
    if own and all(scales == own for *_, scales in splits):
        model.update(with_scale(model, own[0]))
        for owner, key, rest, _ in splits:
            owner[key] = rest
