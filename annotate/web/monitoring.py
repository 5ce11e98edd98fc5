"""For a load balancer and for Prometheus. Both read the database, so any web process gives the same answer."""

from collections.abc import Iterator

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from annotate.actions.tokens import use_token
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Project, Queue

_TOTALS = {"items": "item_count", "decided": "decided_count", "disputed": "disputed_count", "answers": "answer_count"}


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Answers can be saved with no worker, so only a lost database is a failure."""
    try:
        return JsonResponse({"database": True, "workers": {queue: is_staffed(queue) for queue in Queue.values}})
    except Error:
        return JsonResponse({"database": False}, status=503)


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = use_token(request.headers.get("Authorization", "").rpartition(" ")[2])
    if not (token and token.user.is_superuser):
        return HttpResponse(
            "Send an administrator's token.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"}
        )
    return HttpResponse(generate_latest(_Installation()), CONTENT_TYPE_LATEST)


class _Installation(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        projects = list(Project.objects.values("slug", *_TOTALS.values()))
        for name, column in _TOTALS.items():
            totals = GaugeMetricFamily(f"crisismark_{name}", f"A project's count of {name}.", labels=["project"])
            for project in projects:
                totals.add_metric([project["slug"]], project[column])
            yield totals
        jobs = GaugeMetricFamily("crisismark_jobs", "Jobs in each state.", labels=["queue", "state"])
        waits = GaugeMetricFamily(
            "crisismark_wait_seconds", "How long the oldest queued job has waited.", labels=["queue"]
        )
        staffed = GaugeMetricFamily("crisismark_worker_up", "Whether a worker serves the queue.", labels=["queue"])
        now = timezone.now()
        for queue in Queue.values:
            own = Job.objects.filter(queue=queue)
            counts = dict(own.values_list("state").annotate(Count("pk")))
            for state in Job.State.values:
                jobs.add_metric([queue, state], counts.get(state, 0))
            oldest = own.filter(state=Job.State.QUEUED).aggregate(at=Min("seen_at"))["at"] or now
            waits.add_metric([queue], (now - oldest).total_seconds())
            staffed.add_metric([queue], is_staffed(queue))
        yield from (jobs, waits, staffed)


urlpatterns = [path("health/", health, name="health"), path("metrics/", metrics, name="metrics")]
