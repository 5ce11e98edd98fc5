"""Reads for an event's map. docs/architecture.md says how it is stored."""
