"""Takes shared decisions to the namesakes that an answer's own request did not reach."""

from django.utils.translation import gettext as _

from annotate.actions.locking import Turns
from annotate.actions.propagation import spread
from annotate.jobs.running import Attempt
from annotate.models import NAMED, Item


def run(attempt: Attempt) -> None:
    waiting = attempt.project.items.filter(NAMED, sharing__in=[Item.Sharing.DUE, Item.Sharing.LATE])
    turns = Turns(attempt.project)
    done, after = 0, 0
    # A source whose decision changes on the way has a new tick, and so starts again from its first namesake.
    begun: tuple[int, int] | None = None
    while left := waiting.count():
        attempt.report(_("Sharing links with other mentions"), done, done + left)
        with turns.writing() as project:
            if source := waiting.order_by("sharing", "pk").first():
                last = spread(project, source, after if begun == (source.pk, source.changed) else 0)
                begun, after = (source.pk, source.changed), last or 0
                done += last is None
