"""The audit log. It holds names as they were, so that it outlasts whatever it tells of."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from annotate.models.projects import Project


class Deed(models.TextChoices):
    SIGN_IN = "sign-in", gettext_lazy("Signed in")
    FAILED_SIGN_IN = "failed-sign-in", gettext_lazy("Failed to sign in")
    ACCESS = "access", gettext_lazy("Gave or withdrew access")
    ROLE = "role", gettext_lazy("Changed a role")
    EXPORT = "export", gettext_lazy("Exported")
    DISCLOSURE = "disclosure", gettext_lazy("Changed what is masked")
    DELETION = "deletion", gettext_lazy("Deleted")


class LogEntry(models.Model):
    made_at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=150, blank=True)  # A user name; empty for a command.
    deed = models.CharField(max_length=20, choices=Deed)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="log")
    detail = models.TextField(blank=True)  # Never a post's text or an author's handle.
