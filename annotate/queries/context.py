"""What the screen shows around a mention. An annotator sees no colleague's answer in it, and no gold key."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotate.errors import NotFound
from annotate.kinds.base import Answer, quoted
from annotate.kinds.links.usefulness import absent_features
from annotate.models import CHECKS, Annotation, Decision, Hold, Item, Member, Post
from annotate.queries.candidates import Finder
from annotate.queries.namesakes import namesake, within_reach
from learning.links.place import Place, same_object

MOST_CANDIDATES = 9
MOST_OTHERS = 12
MOST_EARLIER = MOST_REPLIES = 5
NAMESAKES_SHOWN = 100


def item_in_view(member: Member, item_id: int) -> tuple[Item, Hold | Annotation | None]:
    """The item, and how it was put before the member. Only a reviewer sees one that never was."""
    item = member.project.items.select_related("post").filter(pk=item_id).first() if item_id < 2**63 else None
    serving = (
        (item.holds.filter(member=member).first() or item.annotations.filter(member=member).first()) if item else None
    )
    if item is None or not (serving or member.is_reviewer):
        raise NotFound(_("You have no item {item_id}.").format(item_id=item_id))
    return item, serving


def context_of(member: Member, item_id: int) -> dict[str, Any]:
    project = member.project
    item, serving = item_in_view(member, item_id)
    finder = Finder(project, item)
    text = project.shown(item.post.text)
    thread = _thread(item.post)
    others = _others(item)
    return {
        "candidates": _candidates(finder, item, serving),
        "thread": [{"text": project.shown(post.text), "this": post.pk == item.post_id} for post in thread],
        "others": [
            {**quoted(other.span, text), "place": _place_of(finder, member, serving, other)} for other in others
        ],
        "area": finder.area,
        "features": absent_features(text, item.span, [other.span for other in others], bool(thread)),
        "judge": project.judge_features,
        "namesakes": _namesakes(member, item),
        "complete": finder.gazetteer.complete,
    }


def _candidates(finder: Finder, item: Item, serving: Hold | Annotation | None) -> list[Place]:
    suggestion = serving.suggestion if serving else item.suggestion
    ranked = suggestion is not None and not (serving and serving.reason in CHECKS)
    places: list[Place] = item.options if ranked and item.options else finder.candidates()
    # A gold question's suggestion leads the list, as the ranker's does.
    if first := suggestion and suggestion["place"]:
        places = [first, *(place for place in places if not same_object(place, first))]
    return places[:MOST_CANDIDATES]


def _thread(post: Post) -> list[Post]:
    """What it answers, itself and its replies, as far as the event holds them. Empty if it stands alone."""
    posts = Post.objects.filter(event=post.event_id, variant=0)
    earlier = [post]
    while earlier[0].reply_to and len(earlier) <= MOST_EARLIER:
        parent = posts.filter(external_id=earlier[0].reply_to).first()
        if parent is None or parent in earlier:
            break
        earlier.insert(0, parent)
    replies = posts.filter(reply_to=post.external_id).exclude(pk__in=[each.pk for each in earlier])
    thread = [*earlier, *replies.order_by("posted_at", "pk")[:MOST_REPLIES]]
    return thread if len(thread) > 1 else []


def _others(item: Item) -> Sequence[Item]:
    siblings = [other for other in item.post.items.all() if other.project_id == item.project_id and not other.withdrawn]
    by_offsets = {(other.span["start"], other.span["end"]): other for other in reversed(siblings)}
    by_offsets.pop((item.span["start"], item.span["end"]), None)
    return [by_offsets[offsets] for offsets in sorted(by_offsets)][:MOST_OTHERS]


def _place_of(finder: Finder, member: Member, serving: Hold | Annotation | None, other: Item) -> Place | None:
    """The member's own link, or else a guess. A reviewer who is not labelling the item sees the decision."""
    decision = Decision.objects.filter(item=other).first()
    own = member.annotations.filter(
        item__in=[other.pk, decision.source_id if decision else None], answer__isnull=False
    ).first()
    answer: Answer | None = own.answer if own else None
    if decision and serving is None:
        answer = decision.answer
    if answer is None and (serving is None or (serving.suggestion is not None and not other.audit)):
        answer = other.suggestion or {"place": finder.likeliest(other.span)}
    return answer["place"] if answer else None


def _namesakes(member: Member, item: Item) -> dict[str, Any]:
    project, rule = member.project, member.project.kind.share_rule
    if not rule or item.apart:
        return {"count": 0, "items": []}
    reach = within_reach(item)
    rows = []
    for other in reach.select_related("post").defer("options")[:NAMESAKES_SHOWN]:
        offsets = {edge: other.span[edge] for edge in ("start", "end")}
        doubtful = rule.doubtful(namesake(item), None, namesake(other))
        rows.append({"id": other.pk, "text": project.shown(other.post.text), **offsets, "doubtful": doubtful})
    return {"count": reach.count() if len(rows) == NAMESAKES_SHOWN else len(rows), "items": rows}
