"""Lets `python -m mmseg_edge.cli` stand for `mmseg-edge`."""

import sys

from . import main

sys.exit(main())
