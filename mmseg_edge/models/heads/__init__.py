"""Heads that turn a feature pyramid into edge logits."""
