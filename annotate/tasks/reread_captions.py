"""Has a project's model read every post with media again, because other captions now count."""

from django.utils.translation import gettext as _

from annotate.actions.captions import reread
from annotate.actions.locking import Turns
from annotate.jobs.running import Attempt
from annotate.queries.captions import attachments_of

_BATCH = 500


def run(attempt: Attempt) -> None:
    posts = sorted(set(attachments_of(attempt.project).exclude(medium=None).values_list("post", flat=True)))
    turns = Turns(attempt.project)
    for start in range(0, len(posts), _BATCH):
        with turns.writing() as project:
            attempt.report(_("Changing captions"), start, len(posts))
            reread(project, posts[start : start + _BATCH])
