"""Fine-tunes a links project's encoder into its reranker. The job's key stands for the encoder."""

import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from annotate.actions.locking import wake_model, writing
from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.kinds.links.learner import mention_of
from annotate.models import Job, Project, Queue
from annotate.queries.examples import labels_since
from annotate.queries.gazetteer.search import Gazetteer
from annotate.storage import stored_names
from learning.protocol import Excerpt

_NAME = "fine_tune"
FEWEST_LINKS = 50
_GROWTH = 1.5  # It takes minutes, so it waits until the labels have grown by this factor.
_KEPT = 2  # A worker may be loading the one before the last.
_LAST = "config.json"  # It is stored last, so a folder that has it is whole.


def run(attempt: Attempt) -> None:
    from inference.reranker import Reranker, training_pairs  # It loads torch, which takes seconds.

    project = attempt.project
    if not project.encoder or attempt.job.key != _key(project):
        return
    attempt.report(_("Fine-tuning the reranker"))
    labels = [
        (mention_of(question), answer["place"])
        for __, question, answer in labels_since(project, 0)
        if answer and isinstance(question, Excerpt)
    ]
    try:
        reranker = Reranker(project.encoder)
    except (OSError, ValueError) as error:
        raise Refused(
            _("The model {encoder} is unavailable. {splitline}").format(
                encoder=project.encoder, splitline=str(error).splitlines()[0]
            )
        ) from None
    reranker.fit(training_pairs([(mention, place) for mention, place in labels if place], Gazetteer(project)))
    name = f"{_folder(project)}/{attempt.job.attempt:06}-{len(labels)}"
    with TemporaryDirectory() as scratch:
        reranker.save(Path(scratch))
        for path in sorted(Path(scratch).iterdir(), key=lambda path: path.name == _LAST):
            with path.open("rb") as file:
                default_storage.save(f"{name}/{path.name}", File(file))
    dropped = [name]  # Unless this attempt is still the current one: it may have learned from an erased author.
    try:
        with writing(project) as locked, attempt.publishing():
            wake_model(locked)
        dropped = _saved(project)[:-_KEPT]
    finally:
        for folder in dropped:
            for stored in stored_names(f"{folder}/"):
                default_storage.delete(stored)


def latest(project: Project) -> Path | None:
    """This machine's copy of the reranker that serves, if one does."""
    if not project.encoder or not (saved := _saved(project)):
        return None
    copy = Path(settings.HOME, saved[-1])
    if not copy.is_dir():
        copy.parent.mkdir(parents=True, exist_ok=True)
        for old in sorted(copy.parent.glob("[0-9]*-[0-9]*"))[:-1]:
            shutil.rmtree(old, ignore_errors=True)
        with TemporaryDirectory(dir=copy.parent) as scratch:
            (partial := Path(scratch, "files")).mkdir()
            for name in default_storage.listdir(saved[-1])[1]:
                with default_storage.open(f"{saved[-1]}/{name}") as file, (partial / name).open("wb") as local:
                    shutil.copyfileobj(file, local)
            with suppress(OSError):  # Another process was quicker.
                partial.rename(copy)
    return copy


def ask_if_due(project: Project, examples: int) -> None:
    """Not after a failure, which the lead sees and can retry."""
    if not project.encoder:
        return
    saved = _saved(project)
    learned = int(saved[-1].rpartition("-")[2]) if saved else 0
    if examples >= max(FEWEST_LINKS, _GROWTH * learned) and not unfinished(project):
        enqueue(project, _NAME, Queue.HEAVY, _key(project))


def unfinished(project: Project) -> Job | None:
    return project.jobs.filter(name=_NAME, key=_key(project)).exclude(state=Job.State.DONE).first()


def _key(project: Project) -> str:
    return sha256(project.encoder.encode()).hexdigest()[:12]


def _folder(project: Project) -> str:
    return f"rerankers/{project.pk}-{_key(project)}"


def _saved(project: Project) -> list[str]:
    """Folders of the file storage, named by their attempt and by how many labels they learned. The oldest is first."""
    try:
        names, __ = default_storage.listdir(_folder(project))
    except FileNotFoundError:
        return []
    folders = (f"{_folder(project)}/{name}" for name in sorted(names) if name[0].isdigit())
    return [folder for folder in folders if default_storage.exists(f"{folder}/{_LAST}")]
