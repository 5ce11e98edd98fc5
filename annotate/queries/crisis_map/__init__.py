"""Reads for an event's map. docs/situation.md says how it is stored."""
