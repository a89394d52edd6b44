"""Registered losses, thin over `mmseg_edge.ops`."""
