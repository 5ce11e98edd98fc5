"""Projects, their settings and their labels."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired, TypedDict, Unpack, cast

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotate.actions import labels as label_sets
from annotate.actions import projects
from annotate.actions.feeding import set_feed
from annotate.api.paging import Page, Paging
from annotate.api.routes.people import RoleName, role_of
from annotate.api.routing import route
from annotate.api.shapes import Name, Rules, Share, expose, shape
from annotate.errors import Refused
from annotate.kinds import all_kinds
from annotate.kinds.base import Label, Preset
from annotate.kinds.options import Option
from annotate.kinds.teams import TeamPreset
from annotate.models import Member, Project, Role
from annotate.queries.access import membership

Slug = Annotated[str, Rules(min_length=1, allow_blank=False, max_length=80)]
Small = Annotated[int, Rules(min_value=0, max_value=1440)]

expose(Project, "slug name language", kind="kind_name")
_TOTALS = {f"{name}_count": f"project.{name}_count" for name in ("item", "decided")}
_OWN = {name: f"project.{name}" for name in ("slug", "name", "language")} | {"kind": "project.kind_name"}
OwnProject = Annotated[Member, shape("OwnProject", Member, "", **_OWN, **_TOTALS, role=role_of)]


class KindOffer(TypedDict):
    name: str
    title: str
    fed_by: str
    presets: Mapping[str, Preset]
    team_presets: Mapping[str, TeamPreset]
    merge_rules: Mapping[str, str]
    options: Mapping[str, Option]


class Settings(TypedDict):
    name: Name
    language: Annotated[str, Rules(help_text=f"One of: {', '.join(Project.Language.values)}.")]
    guideline: Annotated[str, Rules(max_length=100_000, help_text="Markdown.")]
    encoder: Annotated[str, Rules(help_text="Only an administrator can change it.")]
    audit_share: Share
    show_handles: bool
    judge_features: bool
    overlap: Small
    overlap_share: Share
    max_overlap: Small
    min_agreement: Share
    min_confidence: Small
    lean: bool
    merge_rule: str
    hold_minutes: Small
    quiz_length: Small
    gold_share: Share
    min_trust: Share
    options: Annotated[dict[str, Any], Rules(help_text="Those of the project's kind, as `kinds/` lists them.")]
    feed: Annotated[Slug | None, Rules(help_text="For links: the mentions project that it takes its items from.")]


class NewLabel(TypedDict):
    name: str
    code: NotRequired[str]
    key: NotRequired[str]
    description: NotRequired[str]
    bearing: NotRequired[str]


class LabelSet(TypedDict):
    labels: list[Label]


class Guide(TypedDict):
    guideline: str
    labels: list[Label]
    options: dict[str, Any]
    role: RoleName


@route("GET", "kinds/")
def list_kinds(user: User, paging: Paging) -> Page[KindOffer]:
    """What a project can ask, with each kind's label sets, team rules and options."""
    kinds = [cast(KindOffer, {**vars(kind), "name": name}) for name, kind in all_kinds().items()]
    return paging.by_place(kinds)


@route("GET", "projects/")
def list_projects(user: User, paging: Paging) -> Page[OwnProject]:
    """Those that you are in."""
    return paging.by_id(user.memberships.filter(active=True).select_related("project"))


@route("POST", "projects/", status=201)
def create_project(
    user: User, slug: Slug, kind: str, name: str = "", preset: str = "", language: str = "en", feed: Slug | None = None
) -> Project:
    """Starts a project that you lead. `preset` names one of the kind's label sets."""
    return projects.create_project(user, slug, kind, name=name, preset=preset, language=language, feed=led(user, feed))


@route("GET", "guideline/", Role.ANNOTATOR)
def get_guideline(member: Member) -> Guide:
    """What an editor shows beside the items."""
    project = member.project
    return Guide(guideline=project.guideline, labels=project.labels, options=project.settings, role=role_of(member))


@route("GET", "settings/", Role.LEAD)
def get_settings(member: Member) -> Settings:
    """Shares are from 0 to 1."""
    project = member.project
    fields = {name: getattr(project, name) for name in Settings.__annotations__}
    return cast(Settings, fields | {"options": project.settings, "feed": project.feed and project.feed.slug})


@route("PATCH", "settings/", Role.LEAD)
def change_settings(member: Member, **changes: Unpack[Settings]) -> Settings:
    """Changes those that are sent, all or none. New rules apply to every item that is not yet decided."""
    project, fields = member.project, cast(dict[str, Any], changes)
    options, present = fields.pop("options", {}), get_settings(member)["feed"]
    if unknown := options.keys() - project.kind.options.keys():
        raise Refused(
            _("A {kind} project has no option “{unknown}”.").format(kind=project.kind_name, unknown=min(unknown)[:100])
        )
    with transaction.atomic():
        if (feed := fields.pop("feed", present)) != present:
            set_feed(member.user, project, led(member.user, feed))
        projects.configure(member.user, project, **fields, **options)
    return get_settings(member)


@route("POST", "settings/team-preset/", Role.LEAD)
def take_team_preset(member: Member, preset: str) -> Settings:
    """Takes one of the kind's `team_presets`."""
    projects.configure(member.user, member.project, **member.project.kind.team_preset(preset).settings)
    return get_settings(member)


@route("PUT", "labels/", Role.LEAD)
def set_labels(member: Member, labels: Annotated[list[NewLabel], Rules(max_length=label_sets.MAX_LABELS)]) -> LabelSet:
    """Replaces the label set. A label can be reworded freely, but removed only while nothing uses it."""
    label_sets.set_labels(member.user, member.project, [cast(Label, {"code": "", "key": "", **one}) for one in labels])
    return {"labels": member.project.labels}


@route("POST", "labels/preset/", Role.LEAD)
def take_label_preset(member: Member, preset: str) -> LabelSet:
    """Takes one of the kind's `presets`. A guideline that a lead has written is kept."""
    label_sets.adopt(member.user, member.project, member.project.kind.preset(preset))
    return {"labels": member.project.labels}


def led(user: User, slug: str | None) -> Project | None:
    """Another project that a request names."""
    return membership(user, slug, Role.LEAD).project if slug else None
