"""Reads an event's impact sites and evacuation zones."""
