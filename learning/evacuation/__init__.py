"""Where an author lives, how they moved around an event, and whether they evacuated."""
