"""Importing this registers everything; it is the one name in a config's `custom_imports`."""

from . import datasets, engine, models

__all__ = ["datasets", "engine", "models"]
