"""Translates between a project's answers and the results of one labelling config, whose names may be anything."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from annotate.errors import Refused
from annotate.formats.labels import published_names
from annotate.formats.records import printable
from annotate.formats.studio_config import CHOICES, SPANS, Config
from annotate.formats.studio_shapes import Result, Shapes
from annotate.kinds.base import Answer, Kind, Label
from annotate.kinds.categories.columns import NONE_APPLIES
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.kinds.spellings import find_code, new_label
from annotate.wording import gettext as _

KINDS = {SPANS: "mentions", CHOICES: "categories"}  # Of the project that a config makes.
_TAG = re.compile(r"[A-Z][A-Z0-9_]{0,19}")


def result_type(kind: Kind) -> str:
    """Empty for a kind that asks for more than Label Studio can show beside a text."""
    return "" if kind.by_author or kind.uses_places else CHOICES if kind.from_cell else SPANS


def with_values(labels: Sequence[Label], config: Config) -> list[Label]:
    """The labels, and a new one for each of the config's values that they lack."""
    grown = list(labels)
    for value in config.values:
        if not _code(value, grown):
            label = new_label(value, grown)
            grown.append(label | {"code": _tag(label, grown)} if config.type == SPANS else label)
    return grown


class Dialect:
    """With no config, it speaks the one that the project's labels make."""

    def __init__(self, kind: Kind, labels: Sequence[Label], config: Config | None = None) -> None:
        type = result_type(kind)
        if not type:
            raise Refused(
                _("Label Studio can share span and choice projects, and this is one of {name}.").format(
                    name=kind.title.lower()
                )
            )
        if config and config.type != type:
            raise Refused(
                _("The labelling config has <{given}>, and this project needs <{type}>.").format(
                    given=config.type.title(), type=type.title()
                )
            )
        self._kind, self._labels, self._shapes = kind, labels, Shapes(kind, labels)
        published = published_names(labels)
        self._usual = published if type == SPANS else {code: code for code in published}  # As `Shapes` writes them.
        self._multiple = bool(kind.cells and NONE_APPLIES in kind.cells(None))
        self.config = config or Config(type=type, values=list(self._usual.values()), multiple=self._multiple)
        self._values: dict[str, str] = {}  # By code.
        for value in self.config.values:
            if (code := _code(value, labels)) and self._values.setdefault(code, value) != value:
                raise Refused(
                    printable(
                        _("The labels “{first}” and “{second}” cannot be told apart.").format(
                            first=self._values[code], second=value
                        )
                    )
                )

    def covering(self) -> Config:
        """The config, with exactly the labels that the project has now."""
        values = [self._values.get(code, usual) for code, usual in self._usual.items()]
        return replace(self.config, values=values, multiple=self._multiple)

    def require_overlap(self) -> None:
        if not self._values:
            raise Refused(
                _("The labelling config has none of this project's labels: {usual}.").format(
                    usual=", ".join(self._usual.values())
                )
            )

    def result(self, answer: Answer) -> Result:
        """Without the labels that the config lacks, which Label Studio could not show."""
        config, result = self.config, []
        theirs = {self._usual[code]: value for code, value in self._values.items()}
        for entry in self._shapes.result(answer):
            given = entry["value"][config.type]
            if (values := [theirs[each] for each in given if each in theirs]) or not given:
                value = entry["value"] | {config.type: values}
                result.append(entry | {"from_name": config.control, "to_name": config.target, "value": value})
        return result

    def answer(self, result: object, text: str) -> Answer:
        """Anything that it cannot hold whole is refused. A span need not quote the text."""
        if not isinstance(result, list) or not all(isinstance(entry, dict) for entry in result):
            raise Refused(_('A "result" is a list of objects.'))
        entries = [self._entry(entry) for entry in result]
        answer: Answer | None
        if self._kind.from_cell:
            codes = [code for __, own in entries for code in own]
            answer = (
                self._kind.from_cell(codes[0] if len(codes) == 1 else codes, {NONE_APPLIES: True}, self._labels)
                if codes or self._multiple
                else None
            )
            if answer is None:
                raise Refused(_("The result makes no choice. To skip a task, send was_cancelled."))
        else:
            answer = {"spans": [_span(value, own, text) for value, own in entries]}
        return self._kind.validate(answer, text, list(self._usual))

    def _entry(self, entry: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        type, value = self.config.type, entry.get("value")
        if str(entry.get("type", type)).lower() != type:
            raise Refused(
                printable(
                    _("A result of the type “{given}” does not fit <{type}>.").format(
                        given=entry["type"], type=type.title()
                    )
                )
            )
        if not isinstance(value, dict) or not isinstance(value.get(type), list):
            raise Refused(_('Each part of a result has a "value" with a list of "{type}".').format(type=type))
        codes = []
        for written in value[type]:
            if not (code := _code(written, self._labels)):
                known = ", ".join(self.config.values)
                raise Refused(
                    _("Unknown label “{written}”. This project has: {known}.").format(
                        written=printable(str(written)), known=known
                    )
                )
            codes.append(code)
        return value, codes


def _span(value: dict[str, Any], codes: Sequence[str], text: str) -> dict[str, Any]:
    if len(codes) != 1:
        raise Refused(_("A span has exactly one label."))
    start, end, quoted = value.get("start"), value.get("end"), value.get("text")
    if quoted is None and type(start) is int and type(end) is int:
        quoted = text[start:end]
    return {"start": start, "end": end, "text": quoted, "type": codes[0]}


def _code(value: object, labels: Sequence[Label]) -> str | None:
    if code := find_code(value, labels):
        return code
    return next((code for code, name in published_names(labels).items() if name == value), None)


def _tag(label: Label, others: Sequence[Label]) -> str:
    """A span's code. One of IDRISI's types keeps its own, which the pretrained models know."""
    codes = [find_code(label["name"], IDRISI_TYPES) or "", label["code"].upper().replace("-", "_")[:20]]
    codes += [f"LABEL_{number}" for number in range(len(others) + 1, 2 * len(others) + 2)]
    return next(code for code in codes if _TAG.fullmatch(code) and not find_code(code, others))
