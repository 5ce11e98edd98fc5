"""Taking items and answering them, as the editor does. An answer's shape is its kind's."""

from typing import Annotated, Any, NotRequired, TypedDict

from annotate.actions.answers import Submission, submit
from annotate.actions.grid import CARDS, confirm, deal
from annotate.actions.handing import Hand, next_items
from annotate.actions.locking import writing
from annotate.api.routes.items import Mention
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules
from annotate.kinds.base import Answer, Label
from annotate.models import Annotation, Hold, Member, Project, Reason, Role
from annotate.queries.shown import Shown
from annotate.queries.status import ModelStatus, Progress, model_status, progress
from annotate.queries.topics import topic_of

HISTORY_PAGE = 50
Json = dict[str, Any]
Count = Annotated[int, Rules(min_value=1, max_value=5)]
Excluded = Annotated[tuple[int, ...], Rules(max_length=1000, help_text="Held items that are not to count.")]
Key = Annotated[str, Rules(allow_blank=False, max_length=64, help_text="The same key again stores nothing.")]
Given = Annotated[Any, Rules(help_text="The kind's answer, or null to skip.")]
Flag = Annotated[str, Rules(max_length=2000, help_text="A comment that puts the item before reviewers.")]
Seconds = Annotated[float, Rules(min_value=0, max_value=86_400)]
Revision = Annotated[int | None, Rules(min_value=1, max_value=1_000_000, help_text="One more than you edited.")]


class Wanted(TypedDict):
    count: NotRequired[Count]
    exclude: NotRequired[Excluded]


class Card(TypedDict):
    key: Key
    item: Id
    answer: Given
    flag: NotRequired[Flag]
    seconds: NotRequired[Seconds]
    revision: NotRequired[Revision]


class Frame(TypedDict):
    address: str
    caption: NotRequired[str]
    explanation: NotRequired[str]


class Medium(TypedDict):
    address: str
    width: int
    height: int
    seconds: float | None
    scenes: Annotated[list[list[float]], Rules(help_text="Pairs of a second and the frame that then shows.")]
    frames: list[Frame]
    distressing: bool


class Topic(TypedDict):
    id: int
    text: str
    subject: Mention | None
    pseudonym: NotRequired[str]
    context: NotRequired[Annotated[str, Rules(help_text="The address of its context, situation or timeline.")]]
    why: NotRequired[str]
    media: NotRequired[list[Medium]]


class Served(Topic):
    suggestion: Annotated[Answer | None, Rules(help_text="Null when it is shown blind, or no model has scored it.")]
    model: int | None
    quiz: bool


class Dealt(TypedDict):
    items: list[Served]
    waiting: Annotated[str, Rules(help_text="Why there are none, when there are none.")]
    progress: Progress


class OwnAnswer(TypedDict):
    id: int
    item: Served
    answer: Answer | None
    flag: str
    revision: int


class Feedback(TypedDict):
    answer: Answer
    score: float
    standing: str


class Saved(TypedDict):
    saved: OwnAnswer
    progress: Progress
    feedback: NotRequired[Feedback]
    items: NotRequired[list[Served]]
    waiting: NotRequired[str]


class History(TypedDict):
    answers: list[OwnAnswer]


class ProjectState(TypedDict):
    slug: str
    name: str
    kind: str
    language: str
    labels: list[Label]
    progress: Progress
    model: ModelStatus


@route("GET", "", Role.ANNOTATOR, gives=ProjectState, name="project", unversioned=True)
def get_project(member: Member) -> ProjectState:
    """Its labels, how far it is, and how its model is doing."""
    project = member.project
    return ProjectState(
        slug=project.slug,
        name=project.name,
        kind=project.kind_name,
        language=project.language,
        labels=project.labels,
        progress=progress(member),
        model=model_status(member),
    )


@route("POST", "next/", Role.ANNOTATOR, gives=Dealt, name="next", unversioned=True)
def take_items(member: Member, count: Count = 1, exclude: Excluded = ()) -> Json:
    """Renews and gives the items that you hold, and adds to them until there are `count`. You hold at most 20."""
    return _dealt(member, next_items(member, count, set(exclude)))


@route("GET", "answers/", Role.ANNOTATOR, gives=History, name="answers", unversioned=True)
def list_own_answers(member: Member, before: Id | None = None) -> Json:
    """Your answers, newest first, 50 at a time. For more, send the last one's `id` as `before`."""
    own = member.annotations.exclude(reason=Reason.QUIZ).select_related("item__post", "version").order_by("-pk")
    page = (own.filter(pk__lt=before) if before else own)[:HISTORY_PAGE]
    return {"answers": [_annotation(member.project, annotation) for annotation in page]}


@route("POST", "answers/", Role.ANNOTATOR, gives=Saved, unversioned=True)
def answer_item(
    member: Member,
    key: Key,
    item: Id,
    answer: Given,
    flag: Flag = "",
    seconds: Seconds = 0,
    revision: Revision = None,
    next: Wanted | None = None,
) -> Json:
    """Answers an item that was handed to you, or revises your answer. `next` takes more items in the same request."""
    # One transaction, so that the answer and the next item cost one write to disk.
    with writing(member.project) as member.project:
        sent = Submission(key=key, item=item, answer=answer, flag=flag, seconds=seconds, revision=revision)
        annotation = submit(member, sent)
        reply: Json = {"saved": _annotation(member.project, annotation), "progress": progress(member)}
        if annotation.reason == Reason.QUIZ and annotation.score is not None:
            right = member.project.kind.tidy(annotation.item.decision.answer)
            reply["feedback"] = {
                "answer": Shown(annotation.item, member.project).answer(right),
                "score": annotation.score,
                "standing": member.standing,
            }
        if next is not None:
            reply |= take_items(member, **next)
    return reply


@route("POST", "grid/", Role.ANNOTATOR, gives=Dealt, name="grid", unversioned=True)
def confirm_grid(
    member: Member,
    answers: Annotated[tuple[Card, ...], Rules(max_length=CARDS)] = (),
    rejected: Annotated[tuple[Id, ...], Rules(max_length=CARDS)] = (),
) -> Json:
    """For categories: confirms a screenful of confident suggestions, and deals the next."""
    with writing(member.project) as member.project:
        confirm(member, [Submission(**card) for card in answers], rejected)
        return _dealt(member, deal(member))


def _dealt(member: Member, hand: Hand) -> Json:
    items = [_served(member.project, hold) for hold in hand.holds]
    return {"items": items, "waiting": hand.waiting, "progress": progress(member)}


def _served(project: Project, serving: Hold | Annotation) -> Json:
    """Nothing here tells a hidden gold question from any other item."""
    suggestion = Shown(serving.item, project).answer(serving.suggestion)
    return {
        **topic_of(project, serving.item),
        "suggestion": suggestion and project.kind.retell(suggestion),
        "model": serving.version.number if serving.version else None,
        "quiz": serving.reason == Reason.QUIZ,
    }


def _annotation(project: Project, annotation: Annotation) -> Json:
    return {
        "id": annotation.pk,
        "item": _served(project, annotation),
        "answer": Shown(annotation.item, project).answer(annotation.answer),
        "flag": annotation.flag,
        "revision": annotation.revision,
    }
