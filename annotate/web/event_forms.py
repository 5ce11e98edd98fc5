"""The forms that describe an event, start it with its chain of projects, and bring it posts."""

import zoneinfo
from datetime import datetime
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.chains import Plan
from annotate.actions.importing import Choices
from annotate.actions.people import MOST_USES
from annotate.kinds import all_kinds
from annotate.models import Event, Project, Role
from annotate.queries.chains import past_projects_for, usual_past_projects
from annotate.queries.sifting import sifting_kinds
from annotate.web.file_forms import UploadForm

_INVITED = {"annotators": Role.ANNOTATOR, "reviewers": Role.REVIEWER, "responders": Role.RESPONDER}


class ParticularsForm(forms.Form):
    type = forms.ChoiceField(label=gettext_lazy("Type"), choices=Event.Type.choices, initial=Event.Type.OTHER)
    onset = forms.DateTimeField(
        label=gettext_lazy("Onset"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text=gettext_lazy("When it began, in local time. You can leave it empty."),
    )
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(zone, zone) for zone in sorted(zoneinfo.available_timezones())],
        initial="UTC",
    )

    def clean_onset(self) -> datetime | None:
        """Django has taken it for the server's time; it is the event's."""
        onset = self.cleaned_data["onset"]
        return onset and onset.replace(tzinfo=None)


class PostsForm(UploadForm):
    """Raw posts: the file's own labels are left out unless they are asked for."""

    event_name = label_column = posts_only = None  # type: ignore[assignment]
    with_labels = forms.BooleanField(label=gettext_lazy("Take the file’s own labels as decisions"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].help_text = _(
            "CSV, Excel, JSON or plain text, or an export from Twitter, Mastodon, Bluesky, Reddit or Weibo. "
            "It may be zipped with its pictures."
        )

    def choices(self) -> Choices:
        given = self.cleaned_data
        reading = {name: given[name] for name in ("encoding", "date_order", "plain_text")}
        return Choices(posts_only=not given["with_labels"], **reading)


class SifterSelect(forms.RadioSelect):
    """Marks the kinds that have a choice of label sets, so that the page can hide that choice for the others."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-presets"] = bool(value) and len(all_kinds()[value].presets) > 1
        return option


def _sifters() -> list[tuple[str, Any]]:
    return [*((name, all_kinds()[name].title) for name in sifting_kinds()), ("", _("Nothing: keep every post"))]


def _findings() -> list[tuple[str, Any]]:
    others = [(name, kind) for name, kind in all_kinds().items() if not kind.strength]
    others.sort(key=lambda each: (each[1].by_author, each[1].fed_by))
    return [(name, kind.title) for name, kind in others]


def _label_sets() -> list[tuple[str, Any]]:
    several = (all_kinds()[name].presets for name in sifting_kinds() if len(all_kinds()[name].presets) > 1)
    named = (
        (name, f"{name}: {', '.join(label['name'] for label in preset.labels)}")
        for presets in several
        for name, preset in presets.items()
    )
    return [("", _("The usual one for the language")), *named]


def _count(label: Any, initial: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, required=False, min_value=0, max_value=MOST_USES)


class NewEventForm(ParticularsForm, PostsForm):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=200,
        widget=forms.TextInput({"autofocus": True, "dir": "auto"}),
        help_text=gettext_lazy("For example: Kerala floods 2018."),
    )
    language = forms.ChoiceField(label=gettext_lazy("Language of the posts"), choices=Project.Language.choices)
    later = forms.BooleanField(label=gettext_lazy("I will add posts later"), required=False)
    sift_by = forms.ChoiceField(
        label=gettext_lazy("First sift the posts by"),
        choices=_sifters,
        required=False,
        initial=lambda: sifting_kinds()[0],
        widget=SifterSelect,
        help_text=gettext_lazy("People label a few, and the model then holds back the noise."),
    )
    preset = forms.ChoiceField(label=gettext_lazy("Label set"), choices=_label_sets, required=False)
    kinds = forms.MultipleChoiceField(
        label=gettext_lazy("Then find"),
        choices=_findings,
        required=False,
        initial=lambda: [name for name, kind in all_kinds().items() if kind.tells and not kind.strength],
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Links need mentions. Evacuation needs an onset, and posts with an author and a time."),
    )
    past = forms.ModelMultipleChoiceField(Project.objects.none(), required=False)
    fetch_past = forms.BooleanField(
        label=gettext_lazy("Fetch the public IDRISI events, and learn from them"),
        required=False,
        help_text=gettext_lazy("English or Arabic, CC BY 4.0. The server downloads them while people start labelling."),
    )
    annotators = _count(gettext_lazy("Annotators"), 2)
    reviewers = _count(gettext_lazy("Reviewers"), 1)
    responders = _count(gettext_lazy("Responders"), 0)
    second_opinions = forms.TypedChoiceField(
        label=gettext_lazy("Second opinions"),
        choices=[
            ("", gettext_lazy("On one item in five, if there are two annotators")),
            ("1", gettext_lazy("On every item")),
            ("0", gettext_lazy("On no item")),
        ],
        coerce=float,
        empty_value=None,
        required=False,
        help_text=gettext_lazy("They measure agreement. Where two people differ, a reviewer settles it."),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].required = False
        self.fields["past"].queryset = self._past = past_projects_for(user)  # type: ignore[attr-defined]
        self.fields["past"].initial = usual_past_projects(user)

    def clean(self) -> None:
        """Enter in the first field would otherwise make an event of nothing but defaults."""
        if not (self.files or self.cleaned_data["later"]):
            self.add_error("file", _("Choose a file, or tick “I will add posts later”."))

    def past_choices(self) -> list[tuple[Project, bool]]:
        """Each with whether it is ticked."""
        ticked = {str(pk) for pk in self["past"].value() or ()}
        return [(project, str(project.pk) in ticked) for project in self._past]

    def plan(self) -> Plan:
        given = dict(self.cleaned_data)
        given["invited"] = {role: given[name] or 0 for name, role in _INVITED.items()}
        if given["sift_by"] and given["preset"] not in all_kinds()[given["sift_by"]].presets:
            given["preset"] = ""  # It was chosen for another kind, and the page then hides it.
        return Plan(**{name: given[name] for name in Plan.__dataclass_fields__})
