"""Lets a page show silver beside the decisions, and apart from them."""

from django import template

from annotate.queries.silver import silver_count

register = template.Library()
register.filter(silver_count)
