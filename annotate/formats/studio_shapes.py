"""Label Studio's tasks and results, as its exports and its API give them. `readers.label_studio` reads them back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotate.formats.general import fields_of
from annotate.formats.labels import published_names
from annotate.formats.records import SILVER, Part, Record, SignedAnswer
from annotate.kinds.base import Answer, Kind, Label, Subject
from annotate.kinds.categories.columns import NONE_APPLIES

# The names of the controls in a labelling config.
TEXT, LABEL, PLACE = "text", "label", "place"

Result = list[dict[str, Any]]


class Shapes:
    """Of one project. A span has its label's published name, and a choice its code."""

    def __init__(self, kind: Kind, labels: Sequence[Label]) -> None:
        self._kind, self._names = kind, published_names(labels)

    def task(self, number: int, post: Record) -> dict[str, Any]:
        """A decision is an annotation by nobody, and silver is a prediction."""
        task: dict[str, Any] = {"id": number, "data": self.data(post), "annotations": [], "predictions": []}
        if post.signed:
            task["annotations"] = [self.annotation(each) for each in post.signed]
        elif post.answer is not None or post.parts:
            result = self.result(post.answer) if post.answer is not None else _joined(map(self._part, post.parts))
            if post.extra.get(SILVER) is True:
                task["predictions"] = [{"result": result, "model_version": SILVER}]
            else:
                task["annotations"] = [{"result": result, "was_cancelled": False}]
        return task

    def data(self, post: Record) -> dict[str, Any]:
        if self._kind.by_author:  # Label Studio shows a text, and an author has none.
            return {"id": post.external_id, TEXT: post.external_id, **post.extra}
        unlabelled = post.answer is not None and self._kind.cells and self._kind.cells(post.answer).get(NONE_APPLIES)
        return fields_of(post, {NONE_APPLIES: True} if unlabelled else {})

    def annotation(self, signed: SignedAnswer) -> dict[str, Any]:
        who = signed.annotator
        return {
            "completed_by": int(who) if who.isascii() and who.isdigit() and who[0] != "0" else {"email": who},
            "result": [] if signed.answer is None else self.result(signed.answer),
            "was_cancelled": signed.answer is None,
            "lead_time": signed.seconds,
        }

    def result(self, answer: Answer) -> Result:
        """Of a decision, an annotation or a suggestion."""
        if self._kind.uses_places:
            return _joined([self._part(Part(answer["mention"], answer))])
        if self._kind.from_cell:
            return [_entry(LABEL, "choices", {"choices": [unit.label for unit in self._kind.units(answer)]})]
        return _joined([self._region(span)] for span in answer["spans"])

    def _part(self, part: Part) -> Result:
        """A link is a note on its mention's region."""
        region = self._region(part.answer["mention"] if part.answer else part.subject)
        if part.answer is None:
            return [region]
        place = part.answer["place"]
        note = (
            [place["address"] or place["name"], f"{place['lat']}, {place['lon']}"] if place else [part.answer["reason"]]
        )
        edges = {name: region["value"][name] for name in ("start", "end")}
        return [region, _entry(PLACE, "textarea", edges | {"text": note})]

    def _region(self, span: Subject) -> dict[str, Any]:
        labels = [self._names.get(span["type"], span["type"])]
        return _entry(
            LABEL, "labels", {"start": span["start"], "end": span["end"], "text": span["text"], "labels": labels}
        )


def _entry(control: str, type: str, value: Mapping[str, Any]) -> dict[str, Any]:
    return {"from_name": control, "to_name": TEXT, "type": type, "value": value}


def _joined(regions: Iterable[Result]) -> Result:
    """The entries of one region share an id."""
    return [{"id": f"r{number}", **entry} for number, entries in enumerate(regions) for entry in entries]
