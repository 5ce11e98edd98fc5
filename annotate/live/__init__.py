"""Websocket hints that something changed."""
