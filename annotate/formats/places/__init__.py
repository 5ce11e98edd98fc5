"""Reads places from files and packages. Nothing here needs Django."""
