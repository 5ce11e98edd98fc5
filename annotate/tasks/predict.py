"""Pre-labels posts with a project's serving model, storing nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotate.errors import Refused
from annotate.formats.records import Record
from annotate.formats.writing import get_writer, pseudonymised
from annotate.models import Project
from annotate.queries.models import serving_version
from annotate.tasks.learners import encoder_of, kind_learner, open_learner, stored_head
from learning.protocol import Learner, Restored
from learning.storage import load_head


def serving_learner(project: Project) -> Learner[Any]:
    """The last version's model, or the pretrained one if that has learned from no label."""
    version = serving_version(project)
    if version is None or not version.examples:
        return open_learner(project.kind_name, encoder_of(project), project.codes)
    head = stored_head(version)  # Before the slow step, during which a worker could replace it.
    learner = open_learner(project.kind_name, version.encoder, project.codes)
    if load_head(learner, head) is Restored.NOTHING:
        raise Refused(
            f"Model {version.number} is missing, damaged or made on another encoder. "
            f"Make a new one with: crisismark train {project.slug}"
        )
    return learner


def predictions(project: Project, learner: Learner[Any], posts: Iterable[Record]) -> Iterator[bytes]:
    """A line for each post, in the kind's export shape. The text is as it came; the author and position are not."""

    def labelled(post: Record) -> Record:
        answer = learner.predict(learner.encode(post.text)).answer
        return replace(pseudonymised(post, project.kind), text=post.text, answer=answer)

    writer = get_writer(kind_learner(project.kind_name).PREDICTION_FORMAT, project.kind_name)
    return writer.write(map(labelled, posts), project.labels, Counter())
