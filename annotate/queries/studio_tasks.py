"""Items as Label Studio's tasks. An annotator sees those that they were handed, with no answer but their own."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotate.errors import Forbidden, NotFound
from annotate.formats.general import fields_of
from annotate.formats.records import Record
from annotate.formats.studio_shapes import TEXT, Result
from annotate.formats.writing import pseudonymised
from annotate.kinds.base import Answer, Kind
from annotate.models import CHECKS, Annotation, Decision, GivenPrediction, Item, Member, Post
from annotate.queries.studio_projects import config_of, member_by_number, number_of, projects_of

Shown = dict[str, Any]


def item_of(user: User, task: int) -> tuple[Member, Item]:
    """Whether they may read it is for `Tasks.visible` to say."""
    item = Item.objects.select_related("post", "project").filter(pk=task, project__in=projects_of(user)).first()
    if item is None:
        raise NotFound(_("You have no task {task}.").format(task=task))
    return member_by_number(user, number_of(item.project)), item


def person(user: User) -> Shown:
    return {
        "id": user.pk,
        "username": user.username,
        "email": user.email,
        "first_name": user.first_name,
        "last_name": "",
    }


def data_of(post: Post, kind: Kind, text_field: str, *, identified: bool) -> Shown:
    """A task's `data`. Unless it is `identified`, that is what a pseudonymised export keeps of a post."""
    names = ("external_id", "text", "posted_at", "author", "lat", "lon", "extra")
    whole = Record(**{name: getattr(post, name) for name in names})
    fields = fields_of(whole if identified else pseudonymised(whole, kind), {})
    text = fields.pop(TEXT)
    return fields | {text_field: text}


class Tasks:
    """Of one project, as one member may see them."""

    def __init__(self, member: Member, *, identified: bool = False) -> None:
        if identified and not member.is_lead:
            raise Forbidden(_("Only a lead of this project can see what identifies people."))
        self._member, self._project, self._identified = member, member.project, identified
        self.dialect, __ = config_of(member.project)

    def visible(self, *, only_annotated: bool = False) -> QuerySet[Item]:
        member, items = self._member, self._project.items.select_related("post").order_by("pk")
        answered = Q(pk__in=member.annotations.values("item"))
        if not member.is_reviewer:
            return items.filter(answered if only_annotated else answered | Q(pk__in=member.holds.values("item")))
        labelled = Q(Exists(Annotation.objects.filter(item=OuterRef("pk")))) | Q(state=Item.State.DECIDED)
        return items.filter(labelled) if only_annotated else items

    def one(self, item: Item) -> Shown:
        if not self.visible().filter(pk=item.pk).exists():
            raise NotFound(_("You have no task {number}.").format(number=item.pk))
        return self.of([item])[0]

    def of(self, items: Sequence[Item], *, exported: bool = False) -> list[Shown]:
        """They must be visible. An export gives only the ids of predictions."""
        ids, reviewer = [item.pk for item in items], self._member.is_reviewer
        answers: defaultdict[int, list[Annotation]] = defaultdict(list)
        seen = Q(member__excluded=False) & ~Q(reason__in=CHECKS) if reviewer else Q(member=self._member)
        for each in Annotation.objects.filter(seen, item__in=ids).select_related("member").order_by("pk"):
            answers[each.item_id].append(each)
        # Either would tell an annotator which of their tasks are hidden gold questions.
        decisions = Decision.objects.in_bulk(ids if reviewer else [])
        given: defaultdict[int, list[GivenPrediction]] = defaultdict(list)
        for one in GivenPrediction.objects.filter(item__in=ids if reviewer else []).order_by("pk"):
            given[one.item_id].append(one)

        tasks = []
        for item in items:
            annotations = [self.annotation(item, each) for each in answers[item.pk]]
            if (decision := decisions.get(item.pk)) and decision.pinned:
                annotations.append(self._ground_truth(item, decision))
            skips = sum(each["was_cancelled"] for each in annotations)
            field = self.dialect.config.field
            data = data_of(item.post, self._project.kind, field, identified=self._identified) if reviewer else {}
            tasks.append(
                {
                    "id": item.pk,
                    "project": number_of(self._project),
                    "data": data | {field: self._text(item)},
                    "meta": {},
                    "annotations": annotations,
                    "predictions": [each.pk if exported else self.prediction(item, each) for each in given[item.pk]],
                    "is_labeled": decision is not None if reviewer else len(annotations) > skips,
                    "total_annotations": len(annotations) - skips,
                    "cancelled_annotations": skips,
                    "total_predictions": len(given[item.pk]),
                }
            )
        return tasks

    def annotation(self, item: Item, own: Annotation) -> Shown:
        return {
            "id": own.pk,
            **self._about(item, own.answer),
            "completed_by": own.member.user_id,
            "was_cancelled": own.answer is None,
            "ground_truth": False,
            "lead_time": own.seconds,
            "created_at": own.created_at,
        }

    def prediction(self, item: Item, given: GivenPrediction) -> Shown:
        return {
            "id": given.pk,
            **self._about(item, given.answer),
            "score": given.score,
            "model_version": given.model_version,
            "created_at": given.created_at,
        }

    def _ground_truth(self, item: Item, decision: Decision) -> Shown:
        """An imported or adjudicated decision is nobody's annotation, so its id is one that none can have."""
        return {
            "id": -item.pk,
            **self._about(item, decision.answer),
            "completed_by": None,
            "was_cancelled": False,
            "ground_truth": True,
            "lead_time": None,
            "created_at": decision.made_at,
        }

    def _about(self, item: Item, answer: Answer | None) -> Shown:
        result: Result = self.dialect.result(self._project.kind.requote(answer, self._text(item))) if answer else []
        return {"task": item.pk, "project": number_of(self._project), "result": result}

    def _text(self, item: Item) -> str:
        return item.post.text if self._identified else self._project.shown(item.post.text)
