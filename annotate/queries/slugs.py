"""Addresses for new projects."""

from anyascii import anyascii
from django.utils.text import slugify

from annotate.models import Project


def free_slug(name: str, ending: str = "") -> str:
    """An address that no project has. A name in another script is written in Latin letters."""
    slug = stem = slugify(f"{slugify(anyascii(name))[:50]} {ending}")[:70] or "project"
    number = 1
    while Project.objects.filter(slug=slug).exists():
        number += 1
        slug = f"{stem}-{number}"
    return slug
