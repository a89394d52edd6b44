"""Backbones whose pretrained weights either fit or are refused."""
