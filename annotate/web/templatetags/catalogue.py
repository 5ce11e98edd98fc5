"""Lets a page load the translations of its scripts."""

from django import template

from annotate.web import catalogue

register = template.Library()
register.simple_tag(catalogue.address, name="catalogue_address")
