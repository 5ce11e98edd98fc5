"""Links mentions to places. Web code imports `place` and `matches`, so those two load no model library."""
