"""The model that sorts whole posts into categories."""
