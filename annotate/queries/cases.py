"""Decided items as a learner is given them, with their near-duplicates marked."""

from collections.abc import Callable

import numpy as np
from django.db.models import QuerySet
from more_itertools import chunked

from annotate.kinds.scrutiny import Case
from annotate.models import Item, Project
from annotate.queries.asking import questions_of
from annotate.queries.media_groups import media_groups
from learning import copies

_BATCH = 500


def cases_of(project: Project, items: QuerySet[Item], pause: Callable[[], object]) -> list[Case]:
    """By event. A group is of one post, or of posts that share most of their words, or a picture."""
    columns = ("pk", "post", "post__event__name", "decision__answer")
    rows = list(items.order_by("post__event", "pk").values_list(*columns))
    media, texts = media_groups(project), copies.Texts()
    cases, keys = [], []
    for batch in chunked(rows, _BATCH):
        pause()
        questions = questions_of(project, [pk for pk, *_ in batch])
        for pk, post, event, answer in batch:
            if (question := questions.get(pk)) is not None:
                texts.add(question if isinstance(question, str) else question.post)
                cases.append(Case(pk, event, 0, question, answer))
                keys.append(media.get(post, post))
    groups = copies.groups(len(cases), np.concatenate([texts.alike(), copies.equal(np.array(keys, np.int64))]))
    return [case._replace(group=group) for case, group in zip(cases, groups.tolist(), strict=True)]
