"""Stores a batch of a file's posts, once each. The caller holds `writing(project)`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotate.actions.bulk import insert_rows
from annotate.actions.items import add_mentions, insert_items, items_of
from annotate.folding import fingerprint, fold
from annotate.formats.records import Part, Record, printable
from annotate.kinds.base import quoted
from annotate.kinds.mentions.spans import Span
from annotate.models import Event, Import, Item, Post, Project
from annotate.privacy import mask
from annotate.queries.imports import Problem, as_cells
from annotate.queries.prepared import prepared

# Each batch reads every text that its ids already have, so a column of one value must not pass for ids.
MAX_VARIANTS = 1000


@dataclass(slots=True)
class Arrival:
    """A record, with what can be worked out before the lock is taken."""

    record: Record
    folded: str
    fingerprint: int
    file: str = ""  # Inside an archive.
    variant: int = 0
    post_id: int = 0
    parts: Sequence[tuple[Part, Item]] = ()

    @classmethod
    def of(cls, record: Record, file: str = "") -> "Arrival":
        folded = fold(record.text)
        return cls(record, folded, fingerprint(folded), file)


def store_posts(project: Project, report: Import, arrivals: Sequence[Arrival]) -> tuple[list[Arrival], list[Problem]]:
    """Returns those that now have a post and its items, and the faults of the rest."""
    # Projects share events, and the project's lock does not keep another project's import out.
    (event,) = _lock_event(report.event_id or 0)
    external_ids = {each.record.external_id for each in arrivals}
    variants: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for external_id, variant, text in _posts(event, external_ids, True):
        variants[external_id][text] = variant

    stored, new, faults = [], [], []
    for each in arrivals:
        record = each.record
        texts = variants[record.external_id]
        if texts and record.text not in texts and (own := _masked_from(record.text, texts)):
            _unmask(project, record, own)
        if record.text not in texts:
            if len(texts) >= MAX_VARIANTS:
                cause = gettext_noop("{most:,} other texts have its id. Is that column an id?").format(
                    most=MAX_VARIANTS
                )
                row = as_cells({"id": record.external_id, "text": record.text, **record.extra})
                faults.append(Problem(each.file, record.line, cause, True, row))
                continue
            if texts:
                report.variants += 1
                note = (
                    gettext_noop("Its id already has other text, so this is kept as a variant.")
                    if project.kind.by_author
                    else gettext_noop("The id “{id}” already has other text, so this is kept as a variant.").format(
                        id=record.external_id
                    )
                )
                record.notes.append(printable(note))
            texts[record.text] = max(texts.values()) + 1 if texts else 0
            new.append(each)
        each.variant = texts[record.text]
        stored.append(each)

    as_read = ("external_id", "text", "posted_at", "author", "reply_to", "lat", "lon", "box", "extra")
    columns = {name: [getattr(each.record, name) for each in new] for name in as_read}
    columns |= {"folded": [each.folded for each in new], "variant": [each.variant for each in new]}
    insert_rows(Post, columns, event=event.pk)
    ids = {(external_id, variant): pk for external_id, variant, pk in _posts(event, external_ids, False)}
    for each in stored:
        each.post_id = ids[each.record.external_id, each.variant]
    if project.kind.fed_by:
        report.added += len({each.post_id for each in new} | _store_parts(project, report, stored))
    elif project.kind.by_author:
        report.added += len(new)
    else:
        report.added += insert_items(project, {each.post_id: each.fingerprint for each in stored})
    return stored, faults


@prepared
def _lock_event(event_id: int) -> QuerySet[Event]:
    return Event.objects.select_for_update(no_key=True).filter(pk=event_id)


@prepared
def _posts(event: Event, external_ids: set[str], texts: bool) -> QuerySet[Post, tuple[str, int, Any]]:
    """Each with its text, or else its id."""
    posts = Post.objects.filter(event=event, external_id__in=external_ids)
    return posts.values_list("external_id", "variant", "text" if texts else "pk")


def _masked_from(masked: str, texts: Iterable[str]) -> str | None:
    return next((text for text in texts if len(text) == len(masked) and mask(text) == masked), None)


def _store_parts(project: Project, report: Import, arrivals: Sequence[Arrival]) -> set[int]:
    """Gives each part its item. Returns the posts that had none before, and now have."""
    known = items_of(project, [each.post_id for each in arrivals])
    before = list(known.values_list("post", "subject", "decision__answer__mention"))
    # An export has a mention as its annotator fixed it, and that must not come back as a second one.
    fixed = {(post, now["start"], now["end"]): was for post, was, now in before if now}
    fixed |= {(post, was["start"], was["end"]): was for post, was, _ in before if was}
    count = project.item_count
    waiting = [each for each in arrivals if any(part.placed for part in each.record.parts)]
    marked = {each.post_id for each in waiting}
    while waiting:  # A post that is in the batch twice takes a second round.
        first = {each.post_id: each for each in reversed(waiting)}
        turn = [each for each in waiting if first[each.post_id] is each]
        waiting = [each for each in waiting if first[each.post_id] is not each]
        parts = {each.post_id: [part for part in each.record.parts if part.placed] for each in turn}
        subjects = {
            Post(pk=post, event_id=report.event_id or 0): [
                cast(Span, fixed.get((post, part.subject["start"], part.subject["end"]), part.subject)) for part in own
            ]
            for post, own in parts.items()
        }
        items = add_mentions(project, subjects)
        for each in turn:
            each.parts = list(zip(parts[each.post_id], items[each.post_id], strict=True))
    report.parts += project.item_count - count
    return marked - {post for post, _, _ in before}


def _unmask(project: Project, record: Record, text: str) -> None:
    """A pseudonymised export that comes back holds the same posts, not variants of them."""
    requote = project.kind.requote
    record.text, record.answer = text, record.answer and requote(record.answer, text)
    record.signed = [each._replace(answer=each.answer and requote(each.answer, text)) for each in record.signed]
    if record.parts:
        record.parts = [
            part._replace(subject=quoted(part.subject, text), answer=part.answer and requote(part.answer, text))
            if part.placed
            else part
            for part in record.parts
        ]
