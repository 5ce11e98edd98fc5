"""Finds the pictures and clips that posts name, and encodes them anew."""
