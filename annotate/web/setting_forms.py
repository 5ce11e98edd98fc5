"""The forms of a project's settings page."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst, format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from annotate.kinds.options import Option
from annotate.models import Project


class PercentField(forms.FloatField):
    """A share that people read and type as a percentage."""

    def __init__(self, *, label: StrOrPromise, help_text: StrOrPromise = "", most: int = 100) -> None:
        super().__init__(label=format_lazy("{} (%)", label), help_text=help_text, min_value=0, max_value=most)

    def prepare_value(self, value: Any) -> Any:
        return f"{value * 100:g}" if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float:
        return super().clean(value) / 100


class FeedField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, feeds: QuerySet[Project], initial: Project | None = None) -> None:
        super().__init__(
            feeds,
            initial=initial,
            required=False,
            label=_("Take mentions from"),
            empty_label=_("No project: import them"),
            help_text=_("For location links. Each mention arrives as soon as that project decides its post."),
        )


class ProjectSettings(forms.ModelForm):  # type: ignore[type-arg]
    """Calls items what the project's kind does, and leaves out the settings that the kind has no use for."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        kind = self.instance.kind
        uses = {
            "judge_features": kind.uses_places,
            "min_confidence": kind.confidence,
            "show_handles": not kind.by_author,
        }
        for name, used in uses.items():
            if not used:
                self.fields.pop(name, None)
        if "merge_rule" in self.fields:
            self.fields["merge_rule"].choices = kind.merge_rules.items()  # type: ignore[attr-defined]
        for field in self.fields.values():
            nouns = {"noun": kind.noun, "nouns": kind.nouns}
            field.label = capfirst(str(field.label).format(**nouns))
            field.help_text = str(field.help_text).format(**nouns)


class GeneralForm(ProjectSettings):
    audit_share = PercentField(
        label=gettext_lazy("Audit stream"),
        help_text=gettext_lazy(
            "This share of {nouns} is drawn at random, shown with no suggestion and never trained on. "
            "It is what gives an honest figure for the model's accuracy."
        ),
    )

    class Meta:
        model = Project
        fields = ["name", "language", "audit_share", "show_handles", "judge_features", "encoder"]
        labels = {
            "name": gettext_lazy("Name"),
            "encoder": gettext_lazy("Encoder"),
            "language": gettext_lazy("Language of the posts"),
            "show_handles": gettext_lazy("Show handles, phone numbers and e-mail addresses"),
            "judge_features": gettext_lazy("Ask which parts of the post helped"),
        }
        help_texts = {
            "judge_features": gettext_lazy(
                "IDRISI's six usefulness judgements: the event, hashtags, URLs, replies, other mentions and entities."
            ),
            "show_handles": gettext_lazy("They are masked on every member's screen unless you tick this."),
            "encoder": gettext_lazy(
                "A Hugging Face model's name or a folder on the server; empty for the language's default. "
                "A fine-tuned model serves in its place until you roll that back. "
                "Only an administrator can change it."
            ),
        }


class OptionsForm(forms.Form):
    """The settings that the project's kind has of its own."""

    def __init__(self, data: Any, instance: Project) -> None:
        super().__init__(data, initial=instance.settings)
        for name, option in instance.kind.options.items():
            self.fields[name] = field = _field_for(option)
            field.label, field.help_text = option.title, option.help


def _field_for(option: Option) -> forms.Field:
    if isinstance(option.default, bool):
        return forms.BooleanField(required=False)
    if isinstance(option.default, int):
        return forms.IntegerField(min_value=int(option.minimum), max_value=int(option.maximum))
    if isinstance(option.default, float):
        return forms.FloatField(min_value=option.minimum, max_value=option.maximum)
    if option.choices:
        return forms.ChoiceField(choices=list(option.choices.items()))
    return forms.CharField(required=False, widget=forms.TextInput({"dir": "auto"}))


class GuidelineForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Project
        fields = ["guideline"]
        labels = {"guideline": gettext_lazy("What annotators read, in Markdown")}
        widgets = {"guideline": forms.Textarea({"rows": 18, "dir": "auto"})}


class TeamForm(ProjectSettings):
    overlap_share = PercentField(
        label=gettext_lazy("{nouns} that get that many"), help_text=gettext_lazy("The rest get one answer.")
    )
    min_agreement = PercentField(
        label=gettext_lazy("Ask another person while agreement is under"),
        help_text=gettext_lazy("Each answer is weighted by its author's trust."),
    )
    gold_share = PercentField(
        label=gettext_lazy("Hidden gold questions"),
        most=50,
        help_text=gettext_lazy("Some come with a wrong suggestion."),
    )
    min_trust = PercentField(label=gettext_lazy("Pause an annotator whose trust is under"))

    class Meta:
        model = Project
        fields = [
            "overlap",
            "overlap_share",
            "min_agreement",
            "max_overlap",
            "lean",
            "merge_rule",
            "min_confidence",
            "quiz_length",
            "gold_share",
            "min_trust",
            "hold_minutes",
        ]
        labels = {
            "overlap": gettext_lazy("Answers to a {noun}"),
            "max_overlap": gettext_lazy("But never more answers than"),
            "lean": gettext_lazy("One answer is enough when a trusted person agrees with the model"),
            "merge_rule": gettext_lazy("When answers differ"),
            "min_confidence": gettext_lazy("Review an answer whose confidence is under"),
            "quiz_length": gettext_lazy("Quiz questions before starting"),
            "hold_minutes": gettext_lazy("Minutes for which an idle person keeps a {noun}"),
        }
