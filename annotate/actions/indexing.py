"""Keeps the search index in step with the posts. A block that has no signatures is read instead, so none is urgent."""

from collections.abc import Collection

from django.db import connection, transaction

from annotate.actions.bulk import insert_rows
from annotate.jobs.scheduling import enqueue
from annotate.models import Post, Project, Queue, Signatures
from annotate.queries.searching import ids_of, whole_blocks
from annotate.signatures import BLOCK, sign_block

JOB = "index_posts"


def ask_for_index(project: Project) -> None:
    """One index serves every project. This one shows the job."""
    enqueue(project, JOB, Queue.HEAVY)


def catch_up_index() -> None:
    """After an upgrade or a restore."""
    if unsigned_blocks() and (project := Project.objects.first()):
        ask_for_index(project)


def unsigned_blocks() -> list[int]:
    blocks = whole_blocks()
    signed = set(Signatures.objects.filter(block__in=blocks, bit=0).values_list("block", flat=True))
    return [block for block in blocks if block not in signed]


def sign(block: int) -> bool:
    """False if its posts came or went meanwhile, and so nothing was stored."""
    posts = Post.objects.filter(pk__range=ids_of(block))
    texts = dict(posts.values_list("pk", "folded"))
    rows = sign_block(texts)
    with transaction.atomic():
        if connection.vendor == "postgresql":  # It waits for an import that has taken ids and not yet committed.
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {Post._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")
        if set(posts.values_list("pk", flat=True)) != texts.keys():
            return False
        Signatures.objects.filter(block=block).delete()
        insert_rows(Signatures, {"bit": range(len(rows)), "posts": rows}, block=block)
    return True


def delete_posts(project: Project, ids: Collection[int]) -> None:
    """With their blocks' signatures, against which words could be tried."""
    Post.objects.filter(pk__in=ids).delete()
    if Signatures.objects.filter(block__in={each // BLOCK for each in ids}).delete()[0]:
        ask_for_index(project)
