"""One simulated team labels one event under one set of rules, through the product's own actions."""

import uuid
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from annotate.actions.accounts import ensure_user
from annotate.actions.adjudication import adjudicate
from annotate.actions.answers import Submission, submit
from annotate.actions.dice import dice
from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.actions.overlap import is_doubted
from annotate.actions.people import set_role
from annotate.actions.projects import configure, create_project
from annotate.actions.trust import draw_gold
from annotate.folding import fingerprint, fold
from annotate.jobs.running import run_job
from annotate.kinds.base import Answer
from annotate.kinds.mentions.presets import TEAM_PRESETS
from annotate.models import CHECKS, Annotation, Item, Job, Member, Project, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from annotate.tasks.simulate import default_learner, read_examples
from benchmarks.simulated_annotators import BAD, DECENT, REVIEWER, Simulated
from learning.loop import MOST_FITS

_LEAN = TEAM_PRESETS["lean"].settings
_THREE = {"overlap": 3, "max_overlap": 3, "merge_rule": "majority"}
RULES: dict[str, Mapping[str, Any]] = {
    "three-way": _THREE | {"quiz_length": 0, "gold_share": 0},
    "three-way+gold": _THREE | {name: _LEAN[name] for name in ("quiz_length", "gold_share", "min_trust")},
    "lean": _LEAN,
    "idrisi": TEAM_PRESETS["idrisi"].settings,
}


@dataclass(frozen=True)
class Material:
    """An event's `train` posts are the work. Its `dev` posts are the gold questions, and all that the model learns."""

    folder: Path
    right: dict[str, Answer]  # By text.
    suggestions: dict[str, Answer]


def prepare(folder: Path) -> Material:
    keys, work = (read_examples(folder / name, "mentions") for name in ("dev.jsonl", "train.jsonl"))
    learner = default_learner("mentions", folder.parent.name)
    scored = {fingerprint(fold(text)) for text, _ in work}
    for number, (text, answer) in enumerate(keys):
        if fingerprint(fold(text)) not in scored:
            learner.teach(number, learner.encode(text), answer)
    any(learner.fit(complete=True) for _ in range(MOST_FITS))
    suggestions = {text: learner.predict(learner.encode(text)).answer for text, _ in work}
    return Material(folder, dict(work) | dict(keys), suggestions)


def trial(material: Material, rules: Mapping[str, Any], seed: int) -> Counter[str]:
    """Counts that add up over trials."""
    dice.seed(seed)
    project = _project(material, rules)
    team = {person: _join(project, person, Role.ANNOTATOR) for person in DECENT + BAD}
    turns = Random(seed)
    while True:
        worked = [_work(material, person, team[person], seed) for person in turns.sample(list(team), len(team))]
        if not _run_jobs(project) and not any(worked):
            break

    reviewer = _join(project, REVIEWER, Role.REVIEWER)
    unsettled = list(project.items.exclude(state=Item.State.DECIDED).select_related("post"))
    for item in unsettled:
        answer = REVIEWER.answer(item.post.text, material.right[item.post.text], None, seed)
        adjudicate(reviewer.user, item, project.kind.requote(answer, project.shown(item.post.text)), stamp(item))

    answers = Annotation.objects.filter(member__project=project)
    flagged = {person for person, member in team.items() if is_doubted(Member.objects.get(pk=member.pk))}
    counts = Counter(
        trials=1,
        answers=answers.count() + len(unsettled),
        checks=answers.filter(reason__in=CHECKS).count(),
        adjudications=len(unsettled),
        bad_flagged=len(flagged & set(BAD)),
        decent_flagged=len(flagged & set(DECENT)),
    )
    for text, answer in project.items.filter(gold=False).values_list("post__text", "decision__answer"):
        counts["items"] += 1
        for name, given in (("decision", answer), ("suggestion", material.suggestions[text])):
            found = project.kind.compare(given, material.right[text])
            counts.update({f"{name}_units": found.units, f"{name}_exact": found.exact, f"{name}_same": found.same})
    return counts


def _project(material: Material, rules: Mapping[str, Any]) -> Project:
    project = create_project(OPERATOR, uuid.uuid4().hex, "mentions", language=material.folder.parent.name)
    configure(OPERATOR, project, **rules)
    import_file(OPERATOR, project, material.folder / "dev.jsonl", Choices())
    project.items.update(repeat=False)
    draw_gold(OPERATOR, project, project.items.count())
    import_file(OPERATOR, project, material.folder / "train.jsonl", Choices(posts_only=True))
    version = project.versions.create(number=1, examples=0, clock=0, answer_count=0)
    work = list(project.items.filter(gold=False).select_related("post"))
    for item in work:
        item.suggestion, item.version = material.suggestions[item.post.text], version
    Item.objects.bulk_update(work, ["suggestion", "version"], batch_size=100)
    return project


def _join(project: Project, person: Simulated, role: Role) -> Member:
    return set_role(OPERATOR, project, ensure_user(f"simulated-{person.name}"), role)


def _work(material: Material, person: Simulated, member: Member, seed: int) -> bool:
    """Answers one item, if there is one."""
    for hold in next_items(member).holds:
        text, project = hold.item.post.text, member.project
        answer = person.answer(text, material.right[text], hold.suggestion, seed)
        submit(member, Submission(key="1", item=hold.item_id, answer=project.kind.requote(answer, project.shown(text))))
        return True
    return False


def _run_jobs(project: Project) -> bool:
    """As a worker would, except for the model's job: every trial keeps the same suggestions."""
    waiting = list(project.jobs.filter(state=Job.State.QUEUED).exclude(name="refresh"))
    for job in waiting:
        run_job(job.pk)
        job.refresh_from_db()
        if job.error:
            raise RuntimeError(f"The job {job.name} failed: {job.error}")
    return bool(waiting)
