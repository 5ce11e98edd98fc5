"""Takes an import back: first its labels, then its items, and then the posts that no project asks about."""

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions import feeding, sifting
from annotate.actions.authors import add_authors
from annotate.actions.import_loading import Progress, announce_end
from annotate.actions.indexing import delete_posts
from annotate.actions.item_removal import remove_annotations, remove_decisions, remove_items
from annotate.actions.items import items_of
from annotate.actions.locking import Turns, writing
from annotate.actions.logbook import log
from annotate.actions.media_removal import delete_media
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import (
    Annotation,
    Decision,
    Deed,
    Event,
    Import,
    ImportBatch,
    Item,
    Note,
    Post,
    Project,
    Queue,
    Reason,
    Role,
    Sieve,
)
from annotate.queries.access import Actor, authorise
from annotate.queries.authors import timeline_posts

JOB = "undo_import"
_ENDED = (Import.State.DONE, Import.State.FAILED, Import.State.CANCELLED)


def why_it_stays(upload: Import) -> str:
    """Empty if it can be undone. The labels that came in its file are no obstacle."""
    if upload.state not in _ENDED:
        return (
            _("Cancel this import first.") if upload.state == Import.State.RUNNING else _("There is nothing to undo.")
        )
    first, last = upload.batches.order_by("pk").first(), upload.batches.order_by("pk").last()
    if not first or not last:
        return _("There is no record of what this import added.")
    project = upload.project
    posts = Post.objects.filter(event=upload.event, pk__range=(first.posts[0], last.posts[1]))
    own = Q(item__pk__range=(first.items[0], last.items[1]))
    if project.kind.by_author:  # An answer rests on all of an author's posts.
        own |= Q(Exists(posts.filter(author=OuterRef("item__post__author"))), item__post__event=upload.event)
    members = list(project.members.values_list("pk", flat=True))
    answers = Annotation.objects.filter(own, member__in=members, answer__isnull=False).exclude(reason=Reason.IMPORTED)
    decisions = Decision.objects.filter(own, made_by__in=members)
    if answers.filter(created_at__gte=upload.created_at).exists() or decisions.exists():
        return _("People have labelled {nouns} of this import, so it cannot be undone.").format(
            nouns=project.kind.nouns
        )
    return ""


def start_undoing(actor: Actor, upload: Import, *, in_background: bool = True) -> None:
    """Without `in_background`, the caller goes on with `undo`. Asking again resumes one that was cut short."""
    authorise(actor, upload.project, Role.LEAD)
    with writing(upload.project) as project:
        upload.refresh_from_db()
        if upload.state != Import.State.UNDOING and (cause := why_it_stays(upload)):
            raise Refused(cause)
        upload.state, upload.error = Import.State.UNDOING, ""
        upload.save(update_fields=["state", "error"])
        log(
            actor,
            Deed.DELETION,
            project,
            gettext_noop("Undid import {number}, of {added:,} posts").format(number=upload.pk, added=upload.added),
        )
        if in_background:
            enqueue(project, JOB, Queue.HEAVY, str(upload.pk))


def undo(upload: Import, progress: Progress | None = None) -> None:
    """Each step can be taken again. What someone labels meanwhile stays, and is counted in `Import.kept`."""
    if upload.state != Import.State.UNDOING:
        return
    project, event, turns = upload.project, upload.event, Turns(upload.project)
    ids = list(upload.batches.order_by("-pk").values_list("pk", flat=True))
    for rounds, step in enumerate([_take_labels, _take_posts]):
        for done, pk in enumerate(ids, rounds * len(ids)):
            with turns.writing() as locked:
                if progress:
                    progress(done, 2 * len(ids))
                for batch in upload.batches.filter(pk=pk):
                    step(locked, upload, batch)
        for fed in project.fed_projects.all():
            feeding.catch_up(fed)
        for sieve in Sieve.objects.filter(source=project):
            sifting.catch_up(sieve.project)
    with writing(project) as locked:
        stand_ins = locked.members.filter(user__username__startswith="imported:", annotations=None)
        for member in stand_ins.select_related("user"):
            member.delete()
            member.user.delete()
        in_use = any(
            rows.exists() for rows in (locked.items.filter(post__event=event), locked.authors.filter(event=event))
        )
        if event and upload.brought_event and not in_use:
            locked.events.remove(event)
        upload.state = Import.State.UNDONE
        upload.save(update_fields=["state"])
        announce_end(upload)


def _take_labels(project: Project, upload: Import, batch: ImportBatch) -> None:
    remove_decisions(project, Decision.objects.filter(pk__in=batch.decided, method=Decision.Method.IMPORTED))
    made = Annotation.objects.filter(pk__range=batch.annotations, reason=Reason.IMPORTED, member__project=project)
    remove_annotations(project, made)


def _take_posts(project: Project, upload: Import, batch: ImportBatch) -> None:
    event = Event.objects.select_for_update(no_key=True).get(pk=upload.event_id or 0)
    # The sum keeps SQLite from choosing the event's index, by which it would read every post.
    posts = Post.objects.alias(owner=F("event") + 0).filter(pk__range=batch.posts, owner=event.pk)
    ids = set(project.items.filter(pk__range=batch.items).values_list("pk", flat=True))
    ids |= set(items_of(project, list(posts.values_list("pk", flat=True))).values_list("pk", flat=True))
    labelled = set(_labelled(Item.objects.filter(pk__in=ids)).values_list("pk", flat=True))
    remove_items(project, ids - labelled)

    authors = set(posts.values_list("author", flat=True)) if project.kind.by_author else set()
    judged = _labelled(Item.objects.filter(author__event=event, author__handle__in=authors)).values("author__handle")
    unused = list(posts.filter(items=None).exclude(author__in=judged).values_list("pk", flat=True))
    delete_media(unused)
    delete_posts(project, unused)
    if authors:  # One whose first post has gone may have others, from a later import.
        left = timeline_posts(event.pk).filter(author__in=authors).values("author").annotate(first=Min("pk"))
        add_authors(project, event, dict(left.values_list("author", "first")))
    upload.kept += len(labelled)
    upload.save(update_fields=["kept"])
    batch.delete()


def _labelled(items: QuerySet[Item]) -> QuerySet[Item]:
    item = OuterRef("pk")
    answers = Annotation.objects.filter(item=item, answer__isnull=False)
    decisions = Decision.objects.filter(item=item).exclude(method=Decision.Method.PROPAGATED)
    return items.filter(Exists(answers) | Exists(decisions) | Exists(Note.objects.filter(item=item)))
