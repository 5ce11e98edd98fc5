"""Transformer encoders. Nothing here imports Django."""
