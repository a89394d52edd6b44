"""Turning downloads into the folders that the datasets read."""

from .brind import BRIND
from .bsds500 import BSDS500, HED_BSDS, PASCAL
from .multicue import MULTICUE
from .nyud import NYUD

RECIPES = {recipe.name: recipe for recipe in (BSDS500, BRIND, NYUD, MULTICUE, PASCAL, HED_BSDS)}
