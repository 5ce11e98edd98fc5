"""Knowing when to stop: the learning curve, and silver, which is kept apart from decisions so as never to be gold."""

from django.db import models
from django.utils.translation import gettext as _

from annotate.models.items import Item
from annotate.models.projects import Project
from annotate.models.versions import ModelVersion


class AuditDraw(models.Model):
    """The pool as it was when an audit item was drawn from it."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="audit_draw")
    last_item = models.PositiveBigIntegerField()  # The project's highest item id.
    clock = models.PositiveBigIntegerField()


class Curve(models.Model):
    """The latest measurement of how a project's model improves with labels."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    clock = models.PositiveBigIntegerField()
    audited = models.PositiveIntegerField()
    points = models.JSONField()  # Pairs: a number of labels, and how many audit items their model gets wholly right.
    gain = models.JSONField(null=True)  # From another hundred labels: the value, then its interval's bounds.
    tuned_right = models.PositiveIntegerField(null=True)  # By the serving model, if its encoder is not the curve's.
    measured_at = models.DateTimeField(auto_now=True)

    @property
    def labels(self) -> int:
        return self.points[-1][0] if self.points else 0


class Certificate(models.Model):
    """One request for silver, and what the audit said to it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SHORT = "short"  # Of audit answers.
        BEYOND = "beyond"  # The model's reach.
        LABELLING = "labelling"
        STANDING = "standing"
        WITHDRAWN = "withdrawn"

    IN_FORCE = (State.LABELLING, State.STANDING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="certificates")
    precision = models.FloatField()
    loose = models.BooleanField(default=False)  # Right means what `Kind.loosely` says.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    created_at = models.DateTimeField(auto_now_add=True)

    model_number = models.PositiveIntegerField(default=0)
    clock = models.PositiveBigIntegerField(default=0)
    risk = models.FloatField(default=0)  # Its part of the 5%. None is spent where no answers could have passed.
    audited = models.PositiveIntegerField(default=0)  # Audit answers that counted.
    uncounted = models.PositiveIntegerField(default=0)
    pool = models.PositiveIntegerField(default=0)  # Without copies.
    uncovered = models.PositiveIntegerField(default=0)  # Arrived after the audit answers were drawn.
    threshold = models.FloatField(null=True)
    supporting = models.PositiveIntegerField(default=0)  # Audit answers at or above it; with none, in the surer half.
    wrong = models.PositiveIntegerField(default=0)  # Of those.
    more = models.PositiveIntegerField(default=0)  # Audit answers that it needs.

    @property
    def right(self) -> int:
        return self.supporting - self.wrong

    @property
    def aim(self) -> str:
        if self.loose:
            # xgettext:no-python-format
            return _("{precision:g}% right on {loosely}").format(
                precision=100 * self.precision, loosely=self.project.kind.loosely
            )
        return _("{precision:g}% wholly right").format(precision=100 * self.precision)

    @property
    def promise(self) -> str:
        return _(
            # xgettext:no-python-format
            "With 95% confidence, the silver {nouns} are at least {aim}, counting copies once. "
            "Model {model_number} labelled those that it gave a confidence of {threshold:.3f} or more, and "
            "was right on {right:,} of the {supporting:,} such audit answers."
        ).format(
            nouns=self.project.kind.nouns,
            aim=self.aim,
            model_number=self.model_number,
            threshold=self.threshold,
            right=self.right,
            supporting=self.supporting,
        )


class Silver(models.Model):
    """It counts only while its item is fresh and `silvered`, so read it through `queries.silver.silver_of`."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="silver")
    answer = models.JSONField()
    confidence = models.FloatField()
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+", db_index=False)
