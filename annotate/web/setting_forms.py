"""The forms of a project's settings page."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst

from annotate.kinds.options import Option
from annotate.models import Project


class PercentField(forms.FloatField):
    """A share that people read and type as a percentage."""

    def __init__(self, *, label: str, help_text: str = "", most: int = 100) -> None:
        super().__init__(label=f"{label} (%)", help_text=help_text, min_value=0, max_value=most)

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
            label="Take mentions from",
            empty_label="No project: import them",
            help_text="For location links. Each mention arrives as soon as that project decides its post.",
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
            label = str(field.label).format(noun=kind.noun)
            field.label, field.help_text = capfirst(label), str(field.help_text).format(noun=kind.noun)


class GeneralForm(ProjectSettings):
    audit_share = PercentField(
        label="Audit stream",
        help_text="This share of {noun}s is drawn at random, shown with no suggestion and never trained on. "
        "It is what gives an honest figure for the model's accuracy.",
    )

    class Meta:
        model = Project
        fields = ["name", "language", "audit_share", "show_handles", "judge_features", "encoder"]
        labels = {
            "language": "Language of the posts",
            "show_handles": "Show handles, phone numbers and e-mail addresses",
            "judge_features": "Ask which parts of the post helped",
        }
        help_texts = {
            "judge_features": "IDRISI's six usefulness judgements: the event, hashtags, URLs, replies, other mentions "
            "and entities.",
            "show_handles": "They are masked on every member's screen unless you tick this.",
            "encoder": "A Hugging Face model's name or a folder on the server; empty for the language's default. "
            "A fine-tuned model serves in its place until you roll that back. "
            "Only an administrator can change it.",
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
        labels = {"guideline": "What annotators read, in Markdown"}
        widgets = {"guideline": forms.Textarea({"rows": 18, "dir": "auto"})}


class TeamForm(ProjectSettings):
    overlap_share = PercentField(label="{noun}s that get that many", help_text="The rest get one answer.")
    min_agreement = PercentField(
        label="Ask another person while agreement is under", help_text="Each answer is weighted by its author's trust."
    )
    gold_share = PercentField(label="Hidden gold questions", most=50, help_text="Some come with a wrong suggestion.")
    min_trust = PercentField(label="Pause an annotator whose trust is under")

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
            "overlap": "Answers to a {noun}",
            "max_overlap": "But never more answers than",
            "lean": "One answer is enough when a trusted person agrees with the model",
            "merge_rule": "When answers differ",
            "min_confidence": "Review an answer whose confidence is under",
            "quiz_length": "Quiz questions before starting",
            "hold_minutes": "Minutes for which an idle person keeps a {noun}",
        }
