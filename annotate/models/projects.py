"""Projects: a question, its labels, and the rules by which a team answers it."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy

from annotate.kinds import get_kind
from annotate.kinds.base import Kind
from annotate.models.posts import Event
from annotate.privacy import mask, mask_id

_SHARE = [MinValueValidator(0), MaxValueValidator(1)]
_PEOPLE = [MinValueValidator(1), MaxValueValidator(20)]


class Project(models.Model):
    class Language(models.TextChoices):
        ENGLISH = "en", gettext_lazy("English")
        ARABIC = "ar", gettext_lazy("Arabic")
        CHINESE = "zh", gettext_lazy("Chinese")
        MIXED = "multi", gettext_lazy("Mixed")

    class MergeRule(models.TextChoices):
        MAJORITY = "majority"
        IDRISI = "idrisi"
        WEIGHTED = "weighted"

    slug = models.SlugField(max_length=80, unique=True)
    name = models.CharField(max_length=200)
    kind_name = models.CharField(max_length=40)
    language = models.CharField(max_length=10, choices=Language, default=Language.ENGLISH)
    events = models.ManyToManyField(Event, related_name="projects")
    labels = models.JSONField()  # A list of `kinds.base.Label`.
    options = models.JSONField(default=dict, blank=True)  # Those of `Kind.options` that have been set.
    guideline = models.TextField(blank=True, max_length=100_000)  # Markdown.
    encoder = models.CharField(max_length=500, blank=True)  # A hub name or folder; empty for the language's default.
    audit_share = models.FloatField(default=0.1, validators=_SHARE)
    show_handles = models.BooleanField(default=False)
    judge_features = models.BooleanField(default=True)  # Ask which parts of a post helped to link its mention.
    feed = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="fed_projects")
    removals = models.PositiveIntegerField(default=0)  # Ticks when labelled items are deleted: the model starts again.
    fed_until = models.PositiveBigIntegerField(default=0)  # The feed's `clock`, as far as it has been followed.
    created_at = models.DateTimeField(auto_now_add=True)

    overlap = models.PositiveSmallIntegerField(default=1, validators=_PEOPLE)
    overlap_share = models.FloatField(default=1.0, validators=_SHARE)
    max_overlap = models.PositiveSmallIntegerField(default=1, validators=_PEOPLE)
    min_agreement = models.FloatField(default=0.8, validators=_SHARE)
    # An answer whose own confidence is lower goes to review.
    min_confidence = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(3)]
    )
    lean = models.BooleanField(default=False)
    merge_rule = models.CharField(max_length=20, choices=MergeRule, default=MergeRule.MAJORITY)
    hold_minutes = models.PositiveSmallIntegerField(
        default=10, validators=[MinValueValidator(1), MaxValueValidator(1440)]
    )
    quiz_length = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(100)])
    gold_share = models.FloatField(default=0.05, validators=[MinValueValidator(0), MaxValueValidator(0.5)])
    min_trust = models.FloatField(default=0.7, validators=_SHARE)

    # Running totals, so that no page counts rows. They change only under `actions.locking.writing`.
    item_count = models.PositiveIntegerField(default=0)
    decided_count = models.PositiveIntegerField(default=0)
    disputed_count = models.PositiveIntegerField(default=0)
    answer_count = models.PositiveIntegerField(default=0)
    audit_wanted = models.PositiveIntegerField(default=0)  # Audit items to hand out before any other new one.
    clock = models.PositiveBigIntegerField(default=0)  # Ticks when any item's labels change; see `Item.changed`.

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> Kind:
        return get_kind(self.kind_name).under(self.options)

    @property
    def settings(self) -> dict[str, Any]:
        """The value of each of the kind's options."""
        return {name: self.options.get(name, option.default) for name, option in self.kind.options.items()}

    @property
    def merge_rule_title(self) -> str:
        return str(self.kind.merge_rules[self.merge_rule])

    @property
    def codes(self) -> list[str]:
        return [label["code"] for label in self.labels]

    @property
    def label_names(self) -> dict[str, str]:
        return {label["code"]: label["name"] for label in self.labels}

    def shown(self, text: str) -> str:
        """A post's text as this project's pages and API may show it."""
        return text if self.show_handles and not self.kind.by_author else mask(text)

    def shown_id(self, post_id: str) -> str:
        return post_id if self.show_handles else mask_id(post_id)

    @property
    def street_tiles(self) -> bool:
        """Whether its maps may ask the operator's tile server. A kind that shows homes has this as an option."""
        return bool(self.settings.get("street_tiles", True))
