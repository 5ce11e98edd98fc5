"""Brings a project up to date with the project that sifts its posts."""

from django.utils.translation import gettext as _

from annotate.actions.locking import Turns
from annotate.actions.sifting import follow
from annotate.jobs.running import Attempt
from annotate.queries.sifting import sieve_of


def run(attempt: Attempt) -> None:
    sieve = sieve_of(attempt.project)
    if sieve is None:
        return
    total = sieve.source.items.filter(pk__gt=sieve.source_item).count()
    Turns(attempt.project).exhaust(
        follow,
        lambda done: attempt.report(
            _("Sifting the posts of {source}").format(source=sieve.source)[:200], done, max(done, total)
        ),
    )
