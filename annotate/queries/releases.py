"""A project's releases, what each holds, and how two differ."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson
from django.utils.translation import gettext as _

from annotate.errors import NotFound, Refused
from annotate.models import Job, Project, Release, Role
from annotate.queries.access import Actor, authorise
from annotate.storage import local_path

JOB = "release"


class Entry(NamedTuple):
    """A line of a release's manifest, which never leaves the server: a post or an author."""

    event: str
    id: str
    silver: bool
    text: int  # A digest, which tells an id's variants apart.
    answer: int  # A digest.
    wording: str  # The answer in short, pseudonymised.
    types: list[str]
    traces: list[int]  # `digests.traces`.


class Change(NamedTuple):
    what: str  # "added", "removed", "changed", or "moved" between the time-based splits.
    event: str
    id: str
    silver: bool
    before: str
    after: str


@dataclass
class Difference:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    types: dict[str, tuple[int, int]] = field(default_factory=dict)  # Gold labels before and after, by code.

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(change.what for change in self.changes)
        return {what: counts[what] for what in ("added", "removed", "changed", "moved")} | {"unchanged": self.unchanged}


def releases_of(actor: Actor, project: Project) -> list[Release]:
    """The latest first."""
    authorise(actor, project, Role.LEAD)
    return list(project.releases.defer("card").order_by("-pk"))


def find_release(actor: Actor, project: Project, name: str) -> Release:
    authorise(actor, project, Role.LEAD)
    release = project.releases.filter(name=name).first() if name.isprintable() else None
    if release is None:
        raise NotFound(_("This project has no release “{name}”.").format(name=name))
    return release


def job_of(release: Release) -> Job | None:
    return Job.objects.filter(project=release.project_id, name=JOB, key=str(release.pk)).first()


def require_ready(release: Release) -> None:
    if release.state == Release.State.WITHDRAWN:
        raise Refused(
            _("Release {name} was withdrawn, because it held an author who has been erased.").format(name=release.name)
        )
    if release.state != Release.State.READY:
        raise Refused(_("Release {name} is not built yet.").format(name=release.name))


def entries_of(release: Release) -> Iterator[tuple[Entry, str]]:
    """Each with its time-based split."""
    with local_path(release.manifest).open("rb") as lines:
        for line in lines:
            split, __, entry = line.partition(b" ")
            yield Entry._make(orjson.loads(entry)), split.decode()


def difference(actor: Actor, old: Release, new: Release) -> Difference:
    """Silver that became gold is removed from the one and added to the other. No post's random split can differ."""
    for release in (old, new):
        authorise(actor, release.project, Role.LEAD)
        require_ready(release)
    found, before = Difference(), {}
    had, has = Counter[str](), Counter[str]()
    for entry, split in entries_of(old):
        before[entry[:4]] = entry.answer, entry.wording, split
        had.update(() if entry.silver else entry.types)
    for entry, split in entries_of(new):
        has.update(() if entry.silver else entry.types)
        answer, wording, was = before.pop(entry[:4], (None, "", ""))
        if answer != entry.answer:
            what = "added" if answer is None else "changed"
            found.changes.append(Change(what, entry.event, entry.id, entry.silver, wording, entry.wording))
        elif was != split:
            found.changes.append(Change("moved", entry.event, entry.id, entry.silver, was, split))
        else:
            found.unchanged += 1
    found.changes += [Change("removed", *key[:3], wording, "") for key, (_answer, wording, _split) in before.items()]
    found.changes.sort(key=lambda change: ("changed", "removed", "added", "moved").index(change.what))
    found.types = {code: (had[code], has[code]) for code, _count in (had + has).most_common()}
    return found
