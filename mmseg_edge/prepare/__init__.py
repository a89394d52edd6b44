"""Turning downloads into the folders that the datasets read."""
