"""Stores a batch of a file's posts, once each. The caller holds `writing(project)`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotate.actions.bulk import insert_rows
from annotate.actions.items import insert_items
from annotate.folding import fingerprint, fold
from annotate.formats.records import Fault, Record, printable
from annotate.models import Event, Import, Post, Project

# Each batch reads every text that its ids already have, so a column of one value must not pass for ids.
MAX_VARIANTS = 1000


@dataclass(slots=True)
class Arrival:
    """A record, with what can be worked out before the lock is taken."""

    record: Record
    folded: str
    fingerprint: int
    variant: int = 0
    post_id: int = 0

    @classmethod
    def of(cls, record: Record) -> "Arrival":
        folded = fold(record.text)
        return cls(record, folded, fingerprint(folded))


def store_posts(project: Project, report: Import, arrivals: Sequence[Arrival]) -> tuple[list[Arrival], list[Fault]]:
    """Returns those that now have a post and an item, and the faults of the rest."""
    # Projects share events, and the project's lock does not keep another project's import out.
    event = Event.objects.select_for_update().get(pk=report.event_id or 0)
    posts = event.posts.filter(external_id__in={each.record.external_id for each in arrivals})
    variants: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for external_id, text, variant in posts.values_list("external_id", "text", "variant"):
        variants[external_id][text] = variant

    stored, new, faults = [], [], []
    for each in arrivals:
        record = each.record
        texts = variants[record.external_id]
        if record.text not in texts:
            if len(texts) >= MAX_VARIANTS:
                cause = f"{MAX_VARIANTS:,} other texts have the id “{record.external_id}”. Is that column an id?"
                faults.append(Fault(record.line, printable(cause)))
                continue
            if texts:
                report.variants += 1
                note = f"The id “{record.external_id}” already has other text, so this is kept as a variant."
                record.notes.append(printable(note))
            texts[record.text] = max(texts.values(), default=-1) + 1
            new.append(each)
        each.variant = texts[record.text]
        stored.append(each)

    as_read = ("external_id", "text", "posted_at", "author", "lat", "lon", "extra")
    columns = {name: [getattr(each.record, name) for each in new] for name in as_read}
    columns |= {"folded": [each.folded for each in new], "variant": [each.variant for each in new]}
    insert_rows(Post, columns, event=event.pk)
    ids = {(external_id, variant): pk for external_id, variant, pk in posts.values_list("external_id", "variant", "pk")}
    for each in stored:
        each.post_id = ids[each.record.external_id, each.variant]
    report.added += insert_items(project, {each.post_id: each.fingerprint for each in stored})
    return stored, faults
