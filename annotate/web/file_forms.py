"""The forms of the Import page: the upload, and how its file is read."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.importing import Choices
from annotate.formats.columns import PARTS, columns_of
from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE
from annotate.formats.records import printable
from annotate.formats.times import DATE_ORDERS
from annotate.models import Import
from annotate.queries.imports import Preview

ENCODINGS = {
    "": gettext_lazy("Unicode (UTF-8 or UTF-16)"),
    "cp1252": gettext_lazy("Western European (Windows-1252)"),
    "mac-roman": gettext_lazy("Western European (Mac)"),
    "cp1250": gettext_lazy("Central European (Windows-1250)"),
    "cp1251": gettext_lazy("Cyrillic (Windows-1251)"),
    "cp1254": gettext_lazy("Turkish (Windows-1254)"),
    "cp1256": gettext_lazy("Arabic (Windows-1256)"),
    "gb18030": gettext_lazy("Simplified Chinese (GBK, GB18030)"),
    "big5": gettext_lazy("Traditional Chinese (Big5)"),
    "cp932": gettext_lazy("Japanese (Shift JIS)"),
}
_NAMED, _NONE = "=", "-"  # A select's value is a column's name after the first, or the second for no column.
_MOST_COLUMNS = 300


class ReadingForm(forms.Form):
    posts_only = forms.BooleanField(label=gettext_lazy("Ignore any labels in the file"), required=False)
    plain_text = forms.BooleanField(label=gettext_lazy("Plain text: each line is a post"), required=False)
    encoding = forms.ChoiceField(label=gettext_lazy("Encoding"), choices=ENCODINGS, required=False)
    date_order = forms.ChoiceField(
        label=gettext_lazy("Dates such as 01/02/2024"),
        choices={"": gettext_lazy("As the file’s other dates show"), **DATE_ORDERS},
        required=False,
    )


class UploadForm(ReadingForm):
    file = forms.FileField(
        label=gettext_lazy("File"),
        widget=forms.FileInput({"data-limit": MAX_FILE_BYTES, "data-too-large": TOO_LARGE}),
        help_text=gettext_lazy(
            "CSV, Excel, JSON or plain text; posts from Twitter, Mastodon, Bluesky, Reddit or Weibo; labels from "
            "IDRISI, Label Studio, doccano, brat or CoNLL. It may be gzipped, or zipped with others and with its "
            "media."
        ),
    )
    event_name = forms.CharField(
        label=gettext_lazy("Event"),
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "events", "autocomplete": "off"}),
        help_text=gettext_lazy("The disaster that the posts are about. A new name makes a new event."),
    )
    label_column = forms.CharField(
        label=gettext_lazy("Label column"),
        max_length=200,
        required=False,
        help_text=gettext_lazy("If a column labels each post. You can also choose it in the preview."),
    )


class ColumnsForm(ReadingForm):
    """A select for each part of a post. Only the preview fills them: a name that the file lacks is refused there."""

    def __init__(self, upload: Import, data: QueryDict | None = None, seen: Preview | None = None) -> None:
        chosen = upload.columns | ({"label": upload.label_column} if upload.label_column else {})
        initial: dict[str, Any] = {name: getattr(upload, name) for name in ReadingForm.base_fields}
        super().__init__(data, initial=initial)
        self._upload = upload
        layout = seen and seen.reading.layout
        names = layout.names[:_MOST_COLUMNS] if layout else []
        usual = columns_of(tuple(names))
        self.parts = PARTS | ({"label": _("Label")} if upload.project.kind.from_cell else {})
        for part, title in self.parts.items():
            found = (
                _("{column} (found)").format(column=_shown(usual[part]))
                if part in usual
                else _("Automatic")
                if part == "label"
                else _("Not found")
            )
            options = {"": found} | {_NAMED + _shown(name): _shown(name) for name in names}
            if part in chosen:
                name = layout.columns.get(part, chosen[part]) if layout else chosen[part]
                initial[part] = _NAMED + _shown(name) if name else _NONE
                options.setdefault(initial[part], _shown(name))
            if part != "label":
                options[_NONE] = _("None")
            self.fields[part] = forms.CharField(
                label=title, required=False, widget=forms.Select(choices=options.items())
            )

    def selects(self) -> list[forms.BoundField]:
        return [self[part] for part in self.parts]

    def choices(self) -> Choices:
        given = self.cleaned_data
        columns = {part: given[part][1:] for part in self.parts if given[part]}
        return Choices(
            event_name=self._upload.event_name,
            label_column=columns.pop("label", ""),
            columns=columns,
            **{name: given[name] for name in ReadingForm.base_fields},
        )


def _shown(name: str) -> str:
    return printable(" ".join(name.split()))
