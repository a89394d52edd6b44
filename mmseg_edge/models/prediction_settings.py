"""A detector's `test_cfg`, checked before any training is spent on it."""

from mmengine.config import ConfigDict

from ..prediction import Sizing
from ..prediction.detail import DEFAULT_DETAIL, check_detail

_DEFAULTS = {
    **{"mode": "whole", "size_divisor": 32, "scale": 1.0, "size": "auto"},
    **{"flip": False, "calibrate": True, "nms": True, "detail": DEFAULT_DETAIL},
    "least_offset": 0.0,
}
_WINDOW_KEYS = ("crop_size", "stride")


def complete_test_cfg(test_cfg: dict | None) -> ConfigDict:
    """Fill in the defaults, and refuse what would be ignored or fail at the first prediction."""
    settings = ConfigDict({**_DEFAULTS, **(test_cfg or {})})
    known = [*_DEFAULTS, *_WINDOW_KEYS]
    if unknown := [key for key in settings if key not in known]:
        raise ValueError(f"test_cfg has no setting {unknown[0]!r}, only {', '.join(known)}")
    if not all(isinstance(settings[key], bool) for key in ("flip", "calibrate", "nms")):
        raise ValueError("test_cfg's flip, calibrate and nms must each be True or False")
    Sizing(settings.size, [settings.scale])
    check_detail(settings.detail)
    if not 0 <= settings.least_offset <= 10:
        raise ValueError(f"test_cfg's least_offset must be 0 to 10, not {settings.least_offset}")
    if settings.mode not in ("whole", "slide") or not 1 <= settings.size_divisor <= 256:
        raise ValueError("test_cfg needs the mode 'whole' or 'slide', and a size_divisor up to 256")
    if settings.mode == "slide":
        crop, stride = (settings.get(key) or (0, 0) for key in _WINDOW_KEYS)
        if not all(0 < step <= side <= 4096 for step, side in zip(stride, crop, strict=True)):
            raise ValueError(
                "test_cfg's mode 'slide' needs a crop_size up to 4096, and a stride within it"
            )
    return settings
