"""The models that have served a project, fine-tuning, and the past projects that it learns from."""

from typing import Annotated, Any, TypedDict, Unpack, cast

from django.db import transaction
from django.http import FileResponse
from django.utils.translation import gettext as _

from annotate.actions import tuning
from annotate.api.downloads import stored
from annotate.api.paging import Page, Paging
from annotate.api.routes.projects import Slug
from annotate.api.routing import route
from annotate.api.shapes import Rules, expose
from annotate.errors import Refused
from annotate.models import Member, ModelVersion, Project, Role, TunedModel
from annotate.queries.tuning import past_projects, require_fine_tuning, teachers_for, tuning_of

Number = Annotated[int, Rules(min_value=0, max_value=2**31 - 1)]
expose(ModelVersion, "number encoder examples seconds created_at")
_LEARNED = "base pretrained new replayed examples sources"
expose(TunedModel, f"number state serving created_at {_LEARNED} held_out score rival_score verdict seconds")


class Tuning(TypedDict):
    automatic: bool
    pretrain: bool
    shared: Annotated[bool, Rules(help_text="Lets every lead on the server learn from this project.")]
    base: Annotated[str, Rules(help_text="Only an administrator can change it.")]
    past: Annotated[list[Slug], Rules(max_length=1000, help_text="The projects to learn from.")]


class TuningPlan(Tuning):
    due_at: Annotated[int | None, Rules(help_text="The number of decisions at which the next starts by itself.")]


@route("GET", "models/", Role.LEAD)
def list_models(member: Member, paging: Paging) -> Page[ModelVersion]:
    """Every model that has made suggestions, newest first. The first is serving."""
    return paging.by_id(member.project.versions.all(), newest_first=True)


@route("GET", "tuning/", Role.LEAD)
def get_tuning(member: Member) -> TuningPlan:
    """How the encoder is fine-tuned."""
    project = member.project
    require_fine_tuning(project)
    chosen = tuning_of(project)
    return TuningPlan(
        automatic=chosen.automatic,
        pretrain=chosen.pretrain,
        shared=chosen.shared,
        base=chosen.base,
        past=[source.slug for source in past_projects(project)],
        due_at=tuning.due_at(project) if chosen.automatic else None,
    )


@route("PATCH", "tuning/", Role.LEAD)
def change_tuning(member: Member, **changes: Unpack[Tuning]) -> TuningPlan:
    """Changes those that are sent. A fine-tune under way on another `base` is discarded."""
    project, fields = member.project, cast(dict[str, Any], changes)
    past = fields.pop("past", None)
    with transaction.atomic():
        tuning.configure_tuning(member.user, project, **fields)
        if past is not None:
            offered = {each.slug: each for each in [*teachers_for(member.user, project), *past_projects(project)]}
            if unknown := set(past) - offered.keys():
                raise Refused(
                    _("{unknown} is not another {kind} project that you may read.").format(
                        unknown=min(unknown), kind=project.kind_name
                    )
                )
            tuning.tick_past_projects(member.user, project, [offered[slug] for slug in dict.fromkeys(past)])
    return get_tuning(member)


@route("GET", "tuning/past-projects/", Role.LEAD)
def list_past_projects(member: Member, paging: Paging) -> Page[Project]:
    """Those that you can give as `past`."""
    return paging.by_id(teachers_for(member.user, member.project))


@route("GET", "fine-tunes/", Role.LEAD)
def list_fine_tunes(member: Member, paging: Paging) -> Page[TunedModel]:
    """Newest first. Each of its `sources` is a project, an event and a number of decisions."""
    return paging.by_id(member.project.tuned_models.all(), newest_first=True)


@route("POST", "fine-tunes/", Role.LEAD, status=202)
def start_fine_tune(member: Member, afresh: bool = False) -> TunedModel:
    """Resumes the unfinished one if there is one, unless it is to start `afresh` from the base."""
    return tuning.start_tuning(member.user, member.project, afresh=afresh)


@route("POST", "fine-tunes/cancel/", Role.LEAD)
def cancel_fine_tune(member: Member) -> None:
    """Stops the one under way. It keeps its checkpoint."""
    tuning.cancel_tuning(member.user, member.project)


@route("POST", "fine-tunes/discard/", Role.LEAD)
def discard_fine_tune(member: Member) -> None:
    """Drops the unfinished one, with its checkpoint."""
    tuning.discard_tuning(member.user, member.project)


@route("POST", "fine-tunes/<int:number>/serve/", Role.LEAD)
def serve_fine_tune(member: Member, number: Number) -> None:
    """Rolls back, or forward again. Number 0 is the pretrained encoder."""
    tuning.serve_model(member.user, member.project, number)


@route("GET", "fine-tunes/<int:number>/download/", Role.LEAD)
def download_fine_tune(member: Member, number: Number) -> FileResponse:
    """A Hugging Face folder, zipped. You must be able to read every project that it learned from."""
    return stored(tuning.download_model(member.user, member.project, number), f"{member.project.slug}-{number}.zip")
