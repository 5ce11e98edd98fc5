"""Secrets that are shown once and stored only as digests."""

import hashlib
import secrets


def new_secret() -> tuple[str, str]:
    """A secret, and its digest."""
    secret = secrets.token_hex(20)
    return secret, digest(secret)


def digest(secret: str) -> str:
    # A fast hash is enough: 160 random bits cannot be guessed.
    return hashlib.sha256(secret.encode()).hexdigest()
