"""A seeded simulator of timelines. No real labels are public, so every figure that comes of it is synthetic."""
