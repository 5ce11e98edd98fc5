"""A project's members and invitations."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
