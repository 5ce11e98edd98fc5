"""Physical impact by keyword, after QuakeBERT (Han et al., 2024)."""
