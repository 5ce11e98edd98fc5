"""The parts of `benchmarks.routes`. They import Django's models, so a home must be in use first."""
