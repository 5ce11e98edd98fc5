"""The audit log. It holds names as they were, so that it outlasts whatever it tells of."""

from django.db import models
from django.utils import timezone

from annotate.models.projects import Project


class Deed(models.TextChoices):
    SIGN_IN = "sign-in", "Signed in"
    FAILED_SIGN_IN = "failed-sign-in", "Failed to sign in"
    ACCESS = "access", "Gave or withdrew access"
    ROLE = "role", "Changed a role"
    EXPORT = "export", "Exported"
    DISCLOSURE = "disclosure", "Changed what is masked"
    DELETION = "deletion", "Deleted"


class LogEntry(models.Model):
    made_at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=150, blank=True)  # A user name; empty for a command.
    deed = models.CharField(max_length=20, choices=Deed)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="log")
    detail = models.TextField(blank=True)  # Never a post's text or an author's handle.
