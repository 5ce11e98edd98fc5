"""Who belongs to a project, and the secrets that let them in. Secrets are stored only as digests."""

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext_lazy, gettext_noop

from annotate.models.projects import Project

# Before any gold question a person is given this trust, with the weight of this many questions.
PRIOR_TRUST = 0.8
PRIOR_CHECKS = 2
LONGEST_TOKEN_NAME = 100


class Role(models.IntegerChoices):
    """Each role may do all that a lower one may."""

    RESPONDER = (
        0,
        gettext_lazy("Responder"),
    )  # Sees the event's map, and is never served an item. Annotators are, so they alone cannot see it.
    ANNOTATOR = 1, gettext_lazy("Annotator")
    REVIEWER = 2, gettext_lazy("Reviewer")
    LEAD = 3, gettext_lazy("Lead")


class Member(models.Model):
    class Standing(models.TextChoices):
        NEW = "new", gettext_lazy("Not yet qualified")
        QUALIFIED = "qualified", gettext_lazy("Qualified")
        PAUSED = "paused", gettext_lazy("Paused")

    project = models.ForeignKey(Project, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)
    expert = models.BooleanField(default=False)  # Settles what reviewers escalate.
    active = models.BooleanField(default=True)  # False once removed, and for annotators named in an imported file.
    excluded = models.BooleanField(default=False)  # Their answers are kept but count for nothing.
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.NEW)
    joined_at = models.DateTimeField(auto_now_add=True)
    left_at = models.DateTimeField(null=True)

    answer_count = models.PositiveIntegerField(default=0)
    passed = models.PositiveBigIntegerField(
        default=0
    )  # No vacancy that was `Item.opened` before this is left for them.
    trust = models.FloatField(default=PRIOR_TRUST)
    checks = models.PositiveIntegerField(default=0)  # Gold questions behind the trust score.
    checked_after = models.PositiveBigIntegerField(default=0)  # Annotations up to this id are forgiven.
    traps = models.PositiveIntegerField(default=0)  # Gold questions answered with a wrong suggestion on show.
    traps_accepted = models.PositiveIntegerField(default=0)
    reliability = models.JSONField(default=dict)  # The weighted merge rule's estimate.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return self.user.first_name or self.user.username

    @property
    def is_responder(self) -> bool:
        return self.role == Role.RESPONDER

    @property
    def is_lead(self) -> bool:
        return self.role >= Role.LEAD

    @property
    def is_reviewer(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def accepts_blindly(self) -> bool:
        # A lower bar would mark people who are only somewhat anchored, for a run of bad luck.
        return self.traps_accepted >= 4 and 4 * self.traps_accepted >= 3 * self.traps


class Invitation(models.Model):
    """A link that admits to several projects has a row in each, with the same digest."""

    digest = models.CharField(max_length=64)
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    uses_left = models.PositiveIntegerField()
    expires_at = models.DateTimeField()
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "project"], name="one_invitation_per_link")]


class SignInLink(models.Model):
    """Works once. The operator's signs its user in; a lead's lets its user choose a new password."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")


class ApiToken(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_TOKEN_NAME, blank=True, default="")
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return (
            gettext_noop("API token {number} “{name}”").format(number=self.pk, name=self.name)
            if self.name
            else gettext_noop("API token {number}").format(number=self.pk)
        )
