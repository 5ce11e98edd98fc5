"""Deals a screenful of confident suggestions, to be confirmed at once. Each is an ordinary hold, and then an answer."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import chain

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.actions.answers import Submission, submit
from annotate.actions.handing import MAX_HOLDS, PAUSED, Hand, first_vacant, gold_question, is_paused, release, take
from annotate.actions.locking import writing
from annotate.actions.trust import quiz_questions_left
from annotate.errors import Refused
from annotate.models import Hold, Item, Member, Project, Reason
from annotate.queries.holds import expired
from annotate.queries.models import serving_version
from annotate.queries.queueing import unseen_by, vacancies

CARDS = 12
# Long posts make for fewer cards, so that what is confirmed has been on the screen.
LETTERS = 3000
# A model that goes by the labels' descriptions alone is often sure and wrong, and a screenful is confirmed in haste.
FEWEST_LEARNED = 10
_SECOND_OPINIONS = 100  # Looked through for one screen.


def least_confidence(project: Project) -> float:
    if not project.kind.has_grid:
        raise Refused(_("This kind of project has no grid."))
    return float(project.settings["grid_confidence"])


def confirm(member: Member, answers: Sequence[Submission], rejected: Collection[int]) -> None:
    """Stores all or nothing, and can be sent again. A rejected item goes to the member's editor, for a closer look."""
    with writing(member.project) as project:
        least_confidence(project)
        for sent in answers:
            submit(member, sent)
        holds = member.holds.filter(item__in=rejected, in_grid=True)
        holds.filter(reason=Reason.GRID).update(reason=Reason.UNRANKED)
        holds.update(in_grid=False)
        waiting = member.holds.filter(in_grid=False, expires_at__isnull=False).order_by("pk")
        release(project, Hold.objects.filter(pk__in=list(waiting.values_list("pk", flat=True)[MAX_HOLDS:])))


def deal(member: Member) -> Hand:
    """The member's screen, renewed, or else a new one."""
    with writing(member.project) as project:
        least, now = least_confidence(project), timezone.now()
        release(project, expired(project, now))
        if is_paused(member):
            return Hand([], str(PAUSED))
        if quiz_questions_left(project, member) is not None:
            return Hand([], _("The grid opens once you have taken the quiz, on the Label page."))
        expiry = now + timedelta(minutes=project.hold_minutes)
        screen = member.holds.filter(in_grid=True, expires_at__isnull=False)
        if not screen.update(expires_at=expiry):
            letters = 0
            for __, item in zip(range(CARDS), _confident(project, member, least), strict=False):
                gold = gold_question(project, member)
                hold = gold if gold and gold.suggestion else None
                letters += len((hold.item if hold else item).post.text)
                if letters > LETTERS and screen.exists():
                    break
                hold = hold or take(project, member, item, Reason.GRID)
                member.holds.filter(item=hold.item).delete()
                hold.in_grid, hold.expires_at = True, expiry
                hold.save()
        # By the item's draw, so that a gold question has no place of its own.
        holds = list(screen.select_related("item__post", "version").order_by("item__draw"))
        return Hand(holds, "" if holds else _why_empty(project, least))


def _confident(project: Project, member: Member, least: float) -> Iterator[Item]:
    """First those that await another opinion, unless someone has disagreed with the model."""
    rejected = Hold.objects.filter(item=OuterRef("pk"), member=member, in_grid=False)
    sure = Q(~Exists(rejected), confidence__gte=least, audit=False, version__examples__gte=FEWEST_LEARNED)
    first_vacant(project, member)  # It moves `passed` on.
    vacant = vacancies(project, member, member.passed).filter(sure).prefetch_related("annotations")[:_SECOND_OPINIONS]
    undoubted = (
        item
        for item in vacant
        if all(
            each.answer is not None and project.kind.compare(each.answer, item.suggestion or {}).identical
            for each in item.annotations.all()
        )
    )
    return chain(
        undoubted, unseen_by(project, member).filter(sure, state=Item.State.FRESH).order_by("-confidence")[:CARDS]
    )


def _why_empty(project: Project, least: float) -> str:
    if not project.item_count:
        return _("This project has no {nouns} yet.").format(nouns=project.kind.nouns)
    if (version := serving_version(project)) is None or version.examples < FEWEST_LEARNED:
        return _("The grid opens once the model has learned {least} answers. Give them on the Label page.").format(
            least=FEWEST_LEARNED
        )
    return _(
        "The model is not {least:.0%} sure of any {noun} that is left for you. "
        "Answer some on the Label page: it learns from each, and the grid fills again."
    ).format(least=least, noun=project.kind.noun)
