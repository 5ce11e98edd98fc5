"""The lead's page of an event: its type, onset and time zone, and a map of its impact sites and evacuation zones."""

from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.db.models import Max, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_safe

from annotate.actions import events
from annotate.formats.features.limits import MAX_BYTES, MAX_FEATURES, TOO_LARGE
from annotate.formats.json_rows import parse
from annotate.formats.places.entries import MAX_NAME
from annotate.models import Event, Member, Role
from annotate.queries.events import LAYERS, Layer, indexed, may_change
from annotate.web.editors import allows_tiles
from annotate.web.event_forms import ParticularsForm
from annotate.web.file_forms import ENCODINGS
from annotate.web.pages import project_page, refusals_on, show

_LISTED = 50  # Of each layer: the latest.
_TO_THE_SECOND = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")


class ChangeForm(ParticularsForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["onset"].widget = _TO_THE_SECOND


class LayerForm(forms.Form):
    layer = forms.ChoiceField(
        label=gettext_lazy("It holds"),
        choices={"sites": gettext_lazy("Impact sites"), "zones": gettext_lazy("Evacuation zones")},
    )


class ShapeForm(LayerForm):
    """A new shape has a geometry, and one that is there already an id."""

    id = forms.CharField(required=False)
    geometry = forms.CharField(required=False)
    name = forms.CharField(label=gettext_lazy("Name"), required=False, max_length=MAX_NAME)
    time = forms.CharField(label=gettext_lazy("Time"), required=False, max_length=40)


class FileForm(LayerForm):
    file = forms.FileField(
        label=gettext_lazy("File"),
        widget=forms.FileInput({"data-limit": MAX_BYTES, "data-too-large": TOO_LARGE}),
        help_text=format_lazy(
            gettext_lazy(
                "GeoJSON, a zipped shapefile in any projection, or for sites a CSV with “lat”, “lon” and perhaps "
                "“name” and “time”. Up to {size} MB and {most:,} shapes."
            ),
            size=MAX_BYTES // 1024**2,
            most=MAX_FEATURES,
        ),
    )
    encoding = forms.ChoiceField(label=gettext_lazy("Encoding"), choices=ENCODINGS, required=False)
    replace = forms.BooleanField(required=False, label=gettext_lazy("Replace those that are there"))


_FORMS: dict[str, type[forms.Form]] = {"particulars": ChangeForm, "upload": FileForm, "clear": LayerForm}
_FORMS |= dict.fromkeys(["draw", "describe", "remove"], ShapeForm)


@require_safe
@project_page(Role.LEAD)
def first(request: HttpRequest, member: Member) -> HttpResponse:
    event = member.project.events.first()
    return redirect("event", member.project.slug, event.pk) if event else show(request, member, "events/none.html")


@project_page(Role.LEAD)
@allows_tiles
def page(request: HttpRequest, member: Member, event_id: int) -> HttpResponse:
    event = get_object_or_404(member.project.events, pk=event_id)
    onset = event.onset and event.onset.astimezone(ZoneInfo(event.time_zone)).replace(tzinfo=None)
    shown: dict[str, forms.Form] = {
        "particulars": ChangeForm(initial={"type": event.type, "onset": onset, "time_zone": event.time_zone}),
        "upload": FileForm(initial={"layer": "zones" if member.project.kind.by_author else "sites"}),
    }
    if (act := request.POST.get("act")) in _FORMS:
        shown[act] = form = _FORMS[act](request.POST, request.FILES)
        if form.is_valid():
            with refusals_on(form):
                messages.success(request, _do(member, event, act, form.cleaned_data))
                return redirect("event", member.project.slug, event.pk)
    beside_map = [form for name, form in shown.items() if name not in ("particulars", "upload")]
    return show(
        request,
        member,
        "events/page.html",
        event=event,
        forms=shown,
        faults=[fault for form in beside_map for faults in form.errors.values() for fault in faults],
        layers=[_listing(event, layer) for layer in LAYERS],
        barred="" if may_change(member.user, event) else events.NOT_YOURS,
        box=_box(event),
    )


def _do(member: Member, event: Event, act: str, given: dict[str, Any]) -> str:
    """Returns what to tell the lead."""
    if act == "particulars":
        events.change_event(member.user, event, **given)
        return _("The event is saved.")
    where, sites = (member.user, event, given["layer"]), given["layer"] == "sites"
    if act == "upload":
        new, count = events.add_upload(*where, given["file"], replace=given["replace"], encoding=given["encoding"])
        added = (
            ngettext("Added {count:,} impact site.", "Added {count:,} impact sites.", new).format(count=new)
            if sites
            else ngettext("Added {count:,} evacuation zone.", "Added {count:,} evacuation zones.", new).format(
                count=new
            )
        )
        return " ".join([added, _("Already there: {count:,}.").format(count=count - new)]) if new < count else added
    if act == "clear":
        events.clear_layer(*where)
        return _("Every impact site is removed.") if sites else _("Every evacuation zone is removed.")
    if act == "remove":
        events.remove_shape(*where, given["id"])
        return _("The impact site is removed.") if sites else _("The evacuation zone is removed.")
    properties = {"name": given["name"], "time": given["time"]}
    if act == "draw":
        events.add_shape(*where, parse(given["geometry"]), properties)
    else:
        events.describe_shape(*where, given["id"], properties)
    return _("The impact site is saved.") if sites else _("The evacuation zone is saved.")


def _listing(event: Event, layer: Layer) -> dict[str, Any]:
    held, zone = indexed(event, layer), ZoneInfo(event.time_zone)
    rows = [
        {
            "id": feature.get("id", ""),
            "name": feature["properties"].get("name", ""),
            "time": f"{time.astimezone(zone):%Y-%m-%dT%H:%M:%S}" if time else "",
        }
        for feature, time in zip(held.features[-_LISTED:], held.times[-_LISTED:], strict=True)
    ]
    return {"name": layer, "noun": LAYERS[layer], "count": len(held.features), "rows": rows[::-1]}


def _box(event: Event) -> list[float] | None:
    """What the map opens on. Posts give only whole degrees, so that it shows where nobody is."""
    if box := indexed(event, "sites").shapes.box or indexed(event, "zones").shapes.box:
        return box
    some = event.posts.filter(lat__isnull=False, lon__isnull=False).values("lat", "lon")[:1000]
    edges = some.aggregate(west=Min("lon"), south=Min("lat"), east=Max("lon"), north=Max("lat"))
    return None if edges["west"] is None else [edges[side] // 1 + (side in ("east", "north")) for side in edges]


@require_safe
@project_page(Role.LEAD)
def shapes(request: HttpRequest, member: Member, event_id: int, layer: Layer) -> HttpResponse:
    features = indexed(get_object_or_404(member.project.events, pk=event_id), layer).features
    return JsonResponse({"type": "FeatureCollection", "features": features}, content_type="application/geo+json")


urlpatterns = [
    path("events/", first, name="events"),
    path("events/<int:event_id>/", page, name="event"),
    *(path(f"events/<int:event_id>/{name}.geojson", shapes, {"layer": name}, name=f"event-{name}") for name in LAYERS),
]
