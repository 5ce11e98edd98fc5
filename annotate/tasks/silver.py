"""Answers a request for silver. One frozen model is tested on the audit, and then labels the pool."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.locking import writing
from annotate.actions.silver import clear_silver, store_silver
from annotate.jobs.running import Attempt
from annotate.kinds.base import Answer
from annotate.models import Certificate, Item, Project
from annotate.queries.audit import sample_of
from annotate.queries.models import serving_version
from annotate.queries.silver import silver_of
from annotate.tasks.judging import Judge
from annotate.tasks.predict import serving_learner
from learning.certification import POOL_SAMPLE, Evidence, risk_of
from learning.protocol import Prediction

_STATE = Certificate.State
_CHECKING = gettext_noop("Checking the model against the audit")


class _Withdrawn(Exception):
    """The lead has taken the request back, or made another."""


def run(attempt: Attempt) -> None:
    project = attempt.project
    with writing(project), attempt.publishing():
        # A run was cut short, and its model may be gone. The audit must test whichever model finishes the work.
        if cut_short := project.certificates.filter(state=_STATE.LABELLING).first():
            clear_silver(project)
            if not project.certificates.filter(state=_STATE.WAITING).exists():
                project.certificates.create(precision=cut_short.precision, loose=cut_short.loose)
    if request := project.certificates.filter(state=_STATE.WAITING).first():
        with suppress(_Withdrawn):
            _Certification(attempt, request).run()


class _Certification:
    def __init__(self, attempt: Attempt, request: Certificate) -> None:
        self._attempt, self._project, self._request = attempt, attempt.project, request
        attempt.report(_CHECKING)
        self._version = serving_version(self._project)
        self._judge = Judge(attempt, serving_learner(self._project, event=None))
        self._sample = sample_of(self._project)
        self._scored: dict[int, Prediction] = {}

    def run(self) -> None:
        request = self._request
        self._test()
        with self._publishing(_STATE.WAITING):
            if request.state == _STATE.LABELLING:
                clear_silver(self._project)
            request.save()
        if request.threshold is not None:
            self._label(request.threshold)

    def _test(self) -> None:
        project, request, sample = self._project, self._request, self._sample
        request.model_number, request.clock = self._version.number if self._version else 0, project.clock
        request.audited, request.uncounted = len(sample.audit), sample.uncounted
        request.pool, request.uncovered = sample.pool.count(), sample.uncovered
        audited = [one.item for one in sample.audit]
        drawn = list(sample.pool.order_by("draw").values_list("pk", flat=True)[:POOL_SAMPLE])
        self._scored = self._judge.predict(audited + drawn, _CHECKING)
        audit = [(one, self._scored[one.item]) for one in sample.audit if one.item in self._scored]
        evidence = Evidence.of(
            [self._scored[pk].confidence for pk in drawn if pk in self._scored] or [1],
            [prediction.confidence for __, prediction in audit],
            [one.confirms(project.kind, prediction.answer, loose=request.loose) for one, prediction in audit],
            request.pool,
            sample.taken,
        )
        risk, earlier = self._risk()
        request.risk = risk if evidence.could_pass(request.precision, risk) else 0
        request.threshold, request.supporting, request.wrong = evidence.certify(request.precision, risk)
        if request.threshold is not None:
            request.state = _STATE.LABELLING
        else:
            request.more = evidence.answers_needed(request.precision, risk_of(earlier + bool(request.risk))) or 0
            request.state = _STATE.SHORT if request.more else _STATE.BEYOND

    def _risk(self) -> tuple[float, int]:
        """This request's, and how many others have tested these answers. The very same test again is no new one."""
        tested = self._project.certificates.filter(risk__gt=0, clock__gt=self._sample.since)
        risks = {_test_of(one): one.risk for one in tested}
        same = risks.pop(_test_of(self._request), None)
        return same or risk_of(len(risks)), len(risks)

    def _label(self, threshold: float) -> None:
        project = self._project
        originals = list(self._sample.pool.order_by("pk").values_list("pk", flat=True))
        for batch in self._judge.batches(originals, _("Labelling silver")):
            known = {pk: self._scored[pk] for pk in batch if pk in self._scored}
            found = known | self._judge.predictions([pk for pk in batch if pk not in known])
            self._store({pk: one for pk, one in found.items() if one.confidence >= threshold})

        # The audit draws no copies, so a copy is silver only if the model says of it what it said of the first.
        silvered = silver_of(project).values("item__fingerprint")
        copies = project.items.filter(state=Item.State.FRESH, repeat=True, withdrawn=False, fingerprint__in=silvered)
        prints = dict(copies.values_list("pk", "fingerprint"))
        for batch in self._judge.batches(list(prints), _("Labelling silver copies")):
            firsts = silver_of(project).filter(item__repeat=False, item__fingerprint__in={prints[pk] for pk in batch})
            said = {mark: _gist(project, answer) for mark, answer in firsts.values_list("item__fingerprint", "answer")}
            sure = {pk: one for pk, one in self._judge.predictions(batch).items() if one.confidence >= threshold}
            self._store({pk: one for pk, one in sure.items() if _gist(project, one.answer) == said.get(prints[pk])})

        with self._publishing(_STATE.LABELLING):
            project.certificates.filter(pk=self._request.pk).update(state=_STATE.STANDING)

    def _store(self, predictions: Mapping[int, Prediction]) -> None:
        with self._publishing(_STATE.LABELLING):
            store_silver(self._project, self._version, predictions)

    @contextmanager
    def _publishing(self, state: str) -> Iterator[None]:
        with writing(self._project), self._attempt.publishing():
            if not self._project.certificates.filter(pk=self._request.pk, state=state).exists():
                raise _Withdrawn
            yield


def _test_of(request: Certificate) -> tuple[object, ...]:
    return request.precision, request.loose, request.model_number, request.clock, request.pool


def _gist(project: Project, answer: Answer) -> list[tuple[str, str]]:
    """The same for a post and its retweet, whose offsets differ."""
    return [(unit.name, unit.label) for unit in project.kind.units(answer)]
