"""Pre-labels posts with a project's serving model, storing nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotate.errors import Refused
from annotate.formats.records import PREDICTED, Part, Record
from annotate.formats.writing import lines_writer, pseudonymised
from annotate.models import Project
from annotate.queries.asking import Asked, Origin, asker
from annotate.queries.asking.excerpt import excerpts_of
from annotate.queries.models import serving_version
from annotate.tasks.briefing import Briefing
from annotate.tasks.learners import open_learner, stored_head
from annotate.tasks.predict_authors import author_lines
from learning.protocol import Answer, Learner, Question, Restored
from learning.storage import load_head


def event_of_file(project: Project, given: str) -> str:
    """With none given and no single one in the project, the file is an event of its own, which has no name."""
    names = list(project.events.values_list("name", flat=True))
    return given.strip() or (names[0] if len(names) == 1 else "")


def time_zone_of(project: Project, event: str) -> str:
    return project.events.filter(name=event).values_list("time_zone", flat=True).first() or "UTC"


def cautions(project: Project, event: str) -> Iterator[str]:
    """Why the answers may be worse than they could be."""
    version = serving_version(project)
    if project.clock > (version.clock if version else 0):
        yield f"Some labels are not learned yet. To use them, first run: crisismark train {project.slug}"
    names = list(project.events.values_list("name", flat=True))
    if (project.kind.fed_by or project.kind.reads_event) and names and event not in names:
        yield f"The file is taken as a new event. If it is not, give --event with one of: {', '.join(names)}"


def serving_learner(project: Project, posts: Iterable[Record] = (), event: str | None = "") -> Learner[Any, Any]:
    """The model, ready for these posts, or with no `event` for all the project's own items.

    The posts are read only if they help it to find where their event is.
    """
    learner = _restored(project)
    if briefing := Briefing.of(learner):
        briefing.update(project, event)
        briefing.learner.observe(excerpt for post in posts for excerpt in excerpts_of(post, event or ""))
    return learner


def _restored(project: Project) -> Learner[Any, Any]:
    """The last version's model, or the pretrained one if that has learned from no label."""
    version = serving_version(project)
    if version is None or not version.examples:
        return open_learner(project)
    head = stored_head(version)  # Before the slow step, during which a worker could replace it.
    learner = open_learner(project, version.encoder)
    if load_head(learner, head) is Restored.NOTHING:
        raise Refused(
            f"Model {version.number} is missing, damaged or made on another encoder. "
            f"Make a new one with: crisismark train {project.slug}"
        )
    return learner


def predictions(
    project: Project, learner: Learner[Any, Any], posts: Iterable[Record], origin: Origin
) -> Iterator[bytes]:
    """A line for each post, in the kind's export shape. The text is as it came; the author and position are not."""
    version = serving_version(project)
    mark = {PREDICTED: version.number if version else 0}

    def answer(question: Question) -> Answer:
        prediction = learner.predict(learner.encode(question))
        return project.kind.for_file(prediction.answer, prediction.confidence)

    if project.kind.by_author:
        return author_lines(project, posts, origin, answer, mark)

    def labelled(asked: Asked) -> Record:
        post, answers = asked.record, [answer(question) for question in asked.questions]
        plain = replace(pseudonymised(post, project.kind), external_id=post.external_id, text=post.text)
        plain.extra |= mark
        if project.kind.fed_by:
            return replace(
                plain, parts=[Part(part.subject, one) for part, one in zip(post.parts, answers, strict=True)]
            )
        return replace(plain, answer=answers[0])

    writer = lines_writer(project.kind_name, project.options)
    return writer.write(map(labelled, asker(project.kind).of_records(posts, origin)), project.labels, Counter())
