"""Learned edge detection for MMSegmentation, with a MATLAB-free boundary benchmark."""

__version__ = "0.1.0"
