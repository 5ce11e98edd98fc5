"""Finds places by name, among the built-in ones and a project's own. Start at `search.Gazetteer`."""
