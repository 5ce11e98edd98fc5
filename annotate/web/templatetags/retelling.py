"""Every template has this filter, for text that was stored in English."""

from django import template
from django.template.defaultfilters import stringfilter

from annotate.retelling import retold

register = template.Library()
register.filter("retold", stringfilter(retold))
