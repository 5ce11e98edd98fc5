"""Browsing a project's posts."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
