"""Importing this registers everything; it is the one name in a config's `custom_imports`."""

from . import datasets, engine, models
from .datasets.loading import let_inferencer_load_photos
from .engine.runner import take_over_from_cfg

take_over_from_cfg()
let_inferencer_load_photos()

__all__ = ["datasets", "engine", "models"]
