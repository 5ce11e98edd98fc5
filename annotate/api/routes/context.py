"""What an editor shows beside an item. An annotator can read it for items that they hold or have answered."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from django.urls import reverse
from django.utils.translation import gettext as _

from annotate.actions.explaining import ask_why
from annotate.api.routes.events import FeatureCollection, get_layer
from annotate.api.routes.items import Mention
from annotate.api.routes.labelling import Json, Medium
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules
from annotate.errors import Refused
from annotate.models import Member, Role
from annotate.queries.access import require_places
from annotate.queries.context import context_of
from annotate.queries.explanations import explanation_of
from annotate.queries.situations import situation_shown
from annotate.queries.timelines import timeline_of
from learning.links.place import Place

Box = Annotated[list[float] | None, Rules(help_text="West, south, east and north.")]


class ThreadPost(TypedDict):
    text: str
    this: bool


class OtherMention(Mention):
    place: Annotated[Place | None, Rules(help_text="Your own link, or else a guess. A reviewer sees the decision.")]


class Namesake(TypedDict):
    id: int
    text: str
    start: int
    end: int
    doubtful: bool


class Namesakes(TypedDict):
    count: int
    items: Annotated[list[Namesake], Rules(help_text="The first 100.")]


class LinkContext(TypedDict):
    candidates: Annotated[list[Place], Rules(help_text="Up to nine, the suggested one first.")]
    thread: Annotated[list[ThreadPost], Rules(help_text="Up to five posts on each side. Empty if it stands alone.")]
    others: list[OtherMention]
    area: Box
    features: Annotated[dict[str, str], Rules(help_text="The usefulness judgements that the post has nothing for.")]
    judge: Annotated[bool, Rules(help_text="Whether the project asks for those judgements.")]
    namesakes: Annotated[Namesakes, Rules(help_text="The mentions that a shared answer would be offered to.")]
    complete: bool


class ShownPosition(TypedDict):
    lat: float
    lon: float
    source: str
    name: str
    coarse: bool


class ItemSituation(TypedDict):
    event: str
    position: ShownPosition | None
    dated: bool
    km: float | None
    hours: float | None
    site: dict[str, Any] | None
    box: Box


class TimelinePosts(TypedDict):
    key: Annotated[list[int], Rules(help_text="What an answer's evidence calls a post.")]
    time: list[int]
    text: list[str]
    lat: list[float | None]
    lon: list[float | None]
    box: list[list[float] | None]
    fix: list[str]
    cluster: list[int]
    relevant: list[int]


class Timeline(TypedDict):
    pseudonym: str
    summary: str
    caution: str
    onset: float | None
    time_zone: str
    home: list[float] | None
    clusters: list[dict[str, Any]]
    fixes: dict[str, str]
    posts: TimelinePosts
    media: dict[str, list[Medium]]
    zones: str


class Why(TypedDict):
    state: Literal["waiting", "failed", "ready"]
    words: NotRequired[list[dict[str, Any]]]
    shares: NotRequired[dict[str, float]]
    rough: NotRequired[bool]


@route("GET", "items/<int:item_id>/context/", Role.ANNOTATOR, gives=LinkContext, name="context", unversioned=True)
def get_link_context(member: Member, item_id: Id) -> Json:
    """For links: candidate places, the thread, and the post's other mentions."""
    require_places(member.project)
    return context_of(member, item_id)


@route("GET", "items/<int:item_id>/situation/", Role.ANNOTATOR, gives=ItemSituation, name="situation", unversioned=True)
def get_item_situation(member: Member, item_id: Id) -> Json:
    """For relevance: where and when the post stands to its event."""
    if member.project.kind.context != "api-situation":
        raise Refused(_("This project does not show where and when its posts were sent."))
    return situation_shown(member, item_id)


@route("GET", "items/<int:item_id>/timeline/", Role.ANNOTATOR, gives=Timeline, name="timeline", unversioned=True)
def get_timeline(member: Member, item_id: Id) -> Json:
    """For evacuation: an author's posts, in columns, in order of time. Times are seconds since 1970."""
    found = timeline_of(member, item_id)
    zones = reverse("api-zones", args=[member.project.slug, found.pop("event")])
    # The revision makes the address new when the zones are, so that a page need fetch them only once.
    found["zones"] = f"{zones}?revision={found.pop('revision')}"
    return found


@route("GET", "events/<int:event_id>/zones/", Role.ANNOTATOR, gives=FeatureCollection, name="zones", unversioned=True)
def get_zones(member: Member, event_id: Id) -> FeatureCollection:
    """The evacuation zones that a timeline is drawn over."""
    return get_layer(member, event_id, "zones")


@route("GET", "items/<int:item_id>/why/", Role.ANNOTATOR, gives=Why, name="why", unversioned=True)
def get_explanation(member: Member, item_id: Id) -> Json:
    """How your last request for an explanation stands."""
    return explanation_of(member, item_id)


@route("POST", "items/<int:item_id>/why/", Role.ANNOTATOR, gives=Why, unversioned=True)
def ask_for_explanation(member: Member, item_id: Id) -> Json:
    """For categories and relevance: asks which words drove the suggestion that you were shown."""
    ask_why(member, item_id)
    return explanation_of(member, item_id)
