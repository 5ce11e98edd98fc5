"""The lead's page of an event: its type, onset and time zone, and a map of its impact sites and evacuation zones."""

from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.db.models import Max, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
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
        label="It holds", choices=[(layer, f"{noun.capitalize()}s") for layer, noun in LAYERS.items()]
    )


class ShapeForm(LayerForm):
    """A new shape has a geometry, and one that is there already an id."""

    id = forms.CharField(required=False)
    geometry = forms.CharField(required=False)
    name = forms.CharField(required=False, max_length=MAX_NAME)
    time = forms.CharField(required=False, max_length=40)


class FileForm(LayerForm):
    file = forms.FileField(
        widget=forms.FileInput({"data-limit": MAX_BYTES, "data-too-large": TOO_LARGE}),
        help_text="GeoJSON, a zipped shapefile in any projection, or for sites a CSV with “lat”, “lon” and perhaps "
        f"“name” and “time”. Up to {MAX_BYTES // 1024**2} MB and {MAX_FEATURES:,} shapes.",
    )
    encoding = forms.ChoiceField(choices=ENCODINGS, required=False)
    replace = forms.BooleanField(required=False, label="Replace those that are there")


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
        "upload": FileForm(),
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
        return "The event is saved."
    where, noun = (member.user, event, given["layer"]), LAYERS[given["layer"]]
    if act == "upload":
        new, count = events.add_upload(*where, given["file"], replace=given["replace"], encoding=given["encoding"])
        return f"Added {new:,} {noun}{'s' * (new != 1)}." + f" Already there: {count - new:,}." * (new < count)
    if act == "clear":
        events.clear_layer(*where)
        return f"Every {noun} is removed."
    if act == "remove":
        events.remove_shape(*where, given["id"])
        return f"The {noun} is removed."
    properties = {"name": given["name"], "time": given["time"]}
    if act == "draw":
        events.add_shape(*where, parse(given["geometry"]), properties)
    else:
        events.describe_shape(*where, given["id"], properties)
    return f"The {noun} is saved."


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
