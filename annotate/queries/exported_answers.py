"""Every annotator's own answers, as the records that `formats.raw_answers` writes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.crypto import salted_hmac
from more_itertools import chunked

from annotate.formats.records import Part, Record, SignedAnswer
from annotate.formats.writing import pseudonymised
from annotate.models import CHECKS, Annotation, Member, Project
from annotate.queries.exported_posts import pages

_POST = {
    "key": "item",
    "event": "item__post__event__name",
    "external_id": "item__post__external_id",
    "text": "item__post__text",
    "author": "item__post__author",
}
_OWN = ("member", "answer", "seconds", "reason", "suggestion", "revision", "flag", "created_at")


def annotator_pseudonym(member: Member) -> str:
    """A number, as Label Studio needs. It is keyed by the server's secret, and differs in each project."""
    digest = salted_hmac(f"annotator {member.project.slug}", member.user.username, algorithm="sha256").digest()
    return str(10**8 + int.from_bytes(digest) % (9 * 10**8))


def exported_answers(project: Project, *, identified: bool) -> Iterator[Record]:
    """An item's answers come together."""
    members = {member.pk: member for member in project.members.select_related("user")}
    names = {pk: str(member) if identified else annotator_pseudonym(member) for pk, member in members.items()}
    if len(set(names.values())) < len(names):  # Two people can have one name.
        names = {pk: member.user.username for pk, member in members.items()} if identified else names
    for items in _answered(project):
        rows = Annotation.objects.filter(item__in=items, member__in=members).order_by("item", "pk")
        fields = rows.values(*_POST.values(), "item__subject", "item__author__pseudonym", *_OWN)
        place = {item: number for number, item in enumerate(items)}
        for row in sorted(fields, key=lambda row: place[row["item"]]):
            record = _record(project, row, identified=identified)
            answer = record.parts[0].answer if record.parts else record.answer
            record.signed = [SignedAnswer(names[row["member"]], answer, row["seconds"])]
            record.extra = {
                "counted": row["reason"] not in CHECKS and not members[row["member"]].excluded,
                "served": row["reason"],
                "suggestion_shown": row["suggestion"] is not None,
                "revision": row["revision"],
                "flagged": bool(row["flag"]),
            }
            if identified:  # Times tell who was at work, and a flag is free text.
                record.extra |= {"flag": row["flag"], "answered_at": row["created_at"].isoformat()}
            yield replace(record, answer=None)


def _answered(project: Project) -> Iterator[Sequence[int]]:
    """Authors go by pseudonym, since the order of import would give handles away."""
    items = project.items.filter(Exists(Annotation.objects.filter(item=OuterRef("pk"))))
    if not project.kind.by_author:
        return ([pk for (pk,) in page] for page in pages(items))
    ids = list(items.order_by("author__pseudonym").values_list("pk", flat=True))
    return chunked(ids, 1000)


def _record(project: Project, row: dict[str, Any], *, identified: bool) -> Record:
    record = Record(**{name: row[field] for name, field in _POST.items()})
    if project.kind.by_author:
        record.external_id, record.text = row["item__author__pseudonym"], ""
    if row["item__subject"]:
        record.parts = [Part(row["item__subject"], row["answer"])]
    else:
        record.answer = row["answer"]
    return record if identified else pseudonymised(record, project.kind)
