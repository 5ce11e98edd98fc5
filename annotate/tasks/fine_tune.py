"""Fine-tunes a links project's encoder into its reranker. The job's key stands for the encoder."""

import shutil
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp

from django.conf import settings

from annotate.actions.locking import wake_model, writing
from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.kinds.links.learner import mention_of
from annotate.models import Job, Project, Queue
from annotate.queries.gazetteer.search import Gazetteer
from annotate.queries.labels import labels_since
from learning.protocol import Excerpt

_NAME = "fine_tune"
FEWEST_LINKS = 50
_GROWTH = 1.5  # It takes minutes, so it waits until the labels have grown by this factor.
_KEPT = 2  # A worker may be loading the one before the last.


def run(attempt: Attempt) -> None:
    from inference.reranker import Reranker, training_pairs  # It loads torch, which takes seconds.

    project = attempt.project
    if not project.encoder or attempt.job.key != _key(project):
        return
    attempt.report("Fine-tuning the reranker")
    labels = [
        (mention_of(question), answer["place"])
        for _, question, answer in labels_since(project, 0)
        if answer and isinstance(question, Excerpt)
    ]
    try:
        reranker = Reranker(project.encoder)
    except (OSError, ValueError) as error:
        raise Refused(f"The model {project.encoder} is unavailable. {str(error).splitlines()[0]}") from None
    reranker.fit(training_pairs([(mention, place) for mention, place in labels if place], Gazetteer(project)))
    folder = _folder(project)
    folder.mkdir(parents=True, exist_ok=True)
    partial = Path(mkdtemp(prefix="partial-", dir=folder))
    try:
        reranker.save(partial)
        with writing(project) as locked, attempt.publishing():
            partial.rename(folder / f"{attempt.job.attempt:06}-{len(labels)}")
            wake_model(locked)
    finally:
        for old in [partial, *_saved(project)[:-_KEPT]]:
            shutil.rmtree(old, ignore_errors=True)


def latest(project: Project) -> Path | None:
    """The folder of the reranker that serves, if one does."""
    saved = _saved(project) if project.encoder else []
    return saved[-1] if saved else None


def ask_if_due(project: Project, examples: int) -> None:
    """Not after a failure, which the lead sees and can retry."""
    if not project.encoder:
        return
    last = latest(project)
    learned = int(last.name.partition("-")[2]) if last else 0
    if examples >= max(FEWEST_LINKS, _GROWTH * learned) and not unfinished(project):
        enqueue(project, _NAME, Queue.HEAVY, _key(project))


def unfinished(project: Project) -> Job | None:
    return project.jobs.filter(name=_NAME, key=_key(project)).exclude(state=Job.State.DONE).first()


def _key(project: Project) -> str:
    return sha256(project.encoder.encode()).hexdigest()[:12]


def _folder(project: Project) -> Path:
    return Path(settings.MEDIA_ROOT, "rerankers", f"{project.pk}-{_key(project)}")


def _saved(project: Project) -> list[Path]:
    """Each is named by its attempt and by how many labels it learned from. The oldest is first."""
    return sorted(_folder(project).glob("[0-9]*-[0-9]*"))
