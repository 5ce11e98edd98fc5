"""Transformer encoders. Nothing here imports Django."""

import os

# Otherwise ONNX Runtime reports to its maker, under a lasting id for the machine. It reads this once, as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
