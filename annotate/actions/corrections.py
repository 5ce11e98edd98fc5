"""Sends fixes of a mention back to the project that marked it."""

from annotate.actions.items import items_of
from annotate.kinds.base import Answer
from annotate.models import Correction, Item, Member, Project


def send_back(project: Project, item: Item, member: Member | None, answer: Answer | None) -> None:
    """Replaces the member's open corrections from the item with those in the answer. Under `writing(project)`."""
    rule = project.kind.feed_rule
    if not rule or not item.fed or not project.feed:
        return
    item.sent_back.filter(made_by=member, open=True).delete()
    fixes = rule.fixes(answer, item.span) if answer else []
    marked = items_of(project.feed, [item.post_id]).select_related("decision").first() if fixes else None
    if marked is None:
        return
    # What a reviewer has seen once is not put before them again. Nor is the undoing of a fix that they took, which
    # is what a colleague's unchanged mention would look like afterwards.
    seen = list(marked.corrections.filter(open=False))
    known = rule.subjects(marked.decision.answer) if hasattr(marked, "decision") else []
    for old, new in fixes:
        if new not in known and not any((old, new) in ((each.old, each.new), (each.new, each.old)) for each in seen):
            Correction.objects.create(item=marked, origin=item, made_by=member, old=old, new=new)
