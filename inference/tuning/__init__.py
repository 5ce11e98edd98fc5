"""Fine-tuning. Only `plan` and `process` can be imported without loading torch."""
