"""A project of each kind with something on every page, and with markup wherever a user can write."""

from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.urls import reverse

from annotate.actions import importing, place_uploads
from annotate.actions.accounts import ensure_user, make_sign_in_link
from annotate.actions.adjudication import comment
from annotate.actions.crisis_map import watch
from annotate.actions.events import add_shape
from annotate.actions.gazetteer import store_entries
from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.actions.labels import set_labels
from annotate.actions.people import invite
from annotate.actions.projects import configure
from annotate.actions.rulings import rule
from annotate.actions.sifting import set_sieve
from annotate.actions.tokens import create_token
from annotate.formats.places.entries import Entry
from annotate.models import Curve, Event, Item, MarkedAnswer, Member, Role
from annotate.queries.access import OPERATOR
from annotate.queries.crisis_map.following import JOB as MAP_JOB
from annotate.queries.score_sheet import Tested, sheet_of
from tests import files, linking, timelines
from tests.categories import LOSS, RESCUE, categories_project, labels, suggest
from tests.cohorts import labelled_cohort
from tests.earthquakes import impact
from tests.grading import EVENT, ONSET, area, point, relevance_project
from tests.places import nominatim_result
from tests.releases import released, unlike
from tests.scenes import join, make_project, marks, run_jobs, send


def marked(what):
    """Markup that leaves an attribute, and makes an element named after its source."""
    return f'"><x-{what}>'


POSTS = 24
TOWN = linking.QUOLM | {"id": "own:marked", "name": marked("place"), "address": f"{marked('place')}, Vardany"}
# Two answers that differ.
RIVALS = {
    "mentions": lambda item: [marks(item.post.text, "Quolmwick", type=code) for code in ("CITY", "DIST")],
    "links": lambda item: [linking.link(item, place) for place in (TOWN, linking.FAR_QUOLM)],
    "categories": lambda item: [labels(LOSS), labels(RESCUE)],
    "relevance": lambda item: [{"grade": "relevant"}, {"grade": "related"}],
    "evacuation": lambda item: [timelines.verdict("evacuated"), timelines.verdict("sheltered")],
}


@dataclass
class Exhibit:
    """A project, and what its routes take."""

    lead: Member
    arguments: dict[str, object]
    variants: dict[str, list[dict[str, object]]]  # For routes that need other arguments, or a "query".

    def addresses(self, route, names):
        for variant in self.variants.get(route, [{}]):
            given = self.arguments | variant
            yield reverse(route, kwargs={name: given[name] for name in names}) + given.get("query", "")


def build(folder):
    """Each kind's exhibit. One person leads them all."""
    lead = ensure_user("lead", administrator=True)
    projects = [relevance_project(), make_project(), linking.links_project(), categories_project()]
    event = Event.objects.get(name=EVENT)
    add_shape(OPERATOR, event, "sites", point(10.1, 76.3), {"name": marked("site")})
    add_shape(OPERATOR, event, "zones", area(76.2, 10, 76.5, 10.2), {"name": marked("zone")})
    _, mentions, links, categories = projects
    # Each post ends in a name of its own, so that every mention has a candidate.
    names = [unlike(number).split()[-1] for number in range(POSTS)]
    store_entries(links, "more.csv", "CSV", map(Entry, [TOWN, *(TOWN | {"id": f"own:{n}", "name": n} for n in names)]))
    for project in projects:
        _import(project, folder, files.jsonl(*_rows(project.kind_name), "A row that is rejected"))
    cohort = labelled_cohort(folder)
    add_shape(OPERATOR, cohort.events.get(), "zones", timelines.square(timelines.INLAND), {"name": marked("zone")})
    authors = [f"resident{number}" for number in range(8)]
    rows = [row for name in authors for row in timelines.resident(name, text=f"Storm {marked('post')}")]
    _import(cohort, folder, timelines.write_posts(folder / "more.csv", rows).read_text())
    timelines.prepare(cohort)
    for each in Event.objects.all():
        Event.objects.filter(pk=each.pk).update(name=f"{each.name} {marked('event')}")

    exhibits = {project.kind_name: _exhibit(project) for project in [*projects, cohort]}
    rule(OPERATOR, mentions, event, "vardany", "STAT")
    suggest(categories, list(categories.items.filter(state=Item.State.FRESH)))
    set_sieve(OPERATOR, mentions, categories, [LOSS, RESCUE])
    place_uploads.receive(OPERATOR, links, ContentFile(b"name,lat,lon\nZelbrath,10.2,76.4\n", f"{marked('file')}.csv"))
    create_token(OPERATOR, lead, marked("token"))
    watch(lead, event.pk)
    run_jobs(MAP_JOB, place_uploads.LOAD)
    impact(slug=categories.slug)
    # No action accepts such a name. Pages must not count on that.
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(username=f"{user.username} {marked('user')}")
    return exhibits


def _rows(kind):
    """The first half have labels."""
    found = nominatim_result(lat="10.1", lon="76.35", boundingbox=["10", "10.2", "76.3", "76.4"], address={})
    found["display_name"] = TOWN["address"]
    for number in range(POSTS):
        text = f"Houses collapsed in Quolmwick {marked('post')} {unlike(number)}"
        row = {"id": str(number), "text": text, "created_at": (ONSET + timedelta(hours=number / 3)).isoformat()}
        row |= {"lat": 10 + number / 90, "lon": 76.3}
        if number < POSTS / 2:
            row |= {
                "mentions": {"location_mentions": [files.mention(text, "Quolmwick")]},
                "links": {"location_mentions": [files.link(text, "Quolmwick", osm_json=found)]},
                "categories": {"label": LOSS},
                "relevance": {"grade": 1},
            }[kind]
        elif kind == "links":
            row["location_mentions"] = [files.mention(text, text.split()[-1])]
        yield row


def _import(project, folder, content):
    path = folder / f"{marked('file')}.txt"
    path.write_text(content)
    event = project.events.first()
    choices = Choices(event_name=event.name if event else EVENT)
    import_file(OPERATOR, project, path, choices)
    importing.receive(OPERATOR, project, ContentFile(content.encode(), path.name), choices)


def _exhibit(project):
    project.refresh_from_db()
    set_labels(OPERATOR, project, [each | {"name": f"{each['name']} {marked('label')}"} for each in project.labels])
    guideline = f"# What to do\n\nMark **everything** {marked('guideline')}"
    configure(OPERATOR, project, name=f"{project.kind_name} {marked('project')}", guideline=guideline, overlap=2)
    project.refresh_from_db()
    lead, team = join(project, "lead", Role.LEAD), [join(project, name) for name in ("first", "second")]
    disputed = _answer(team)
    comment(lead.user, disputed, marked("comment"))

    given, expected = RIVALS[project.kind_name](disputed)
    event = project.events.get()
    evaluation = project.evaluations.create(
        test=[event.name], sheet=sheet_of(project, [Tested(disputed.pk, event.name, given, expected)])
    )
    MarkedAnswer.objects.create(evaluation=evaluation, item=disputed, predicted=given, expected=expected, right=False)
    Curve.objects.create(project=project, clock=0, audited=50, points=[[0, 30], [100, 40]])
    for name in ("v1", "v2"):
        release = released(project, name, credits=marked("credits"))
    project.releases.filter(pk=release.pk).update(name=marked("release"))

    arguments = {"slug": project.slug, "event_id": event.pk, "item_id": disputed.pk, "member_id": team[0].pk}
    arguments |= {"number": evaluation.pk, "name": marked("release"), "language": "en"}
    arguments |= dict.fromkeys(("token_id", "invitation_id", "source_id"), 1)
    uploads = [{"number": upload.pk} for upload in project.imports.order_by("-pk")[:2]]
    variants = {
        "join": [{"secret": invite(OPERATOR, project, Role.ANNOTATOR)}],
        "one-time": [{"secret": make_sign_in_link(lead.user, join(project, f"late-{project.slug}").user)}],
        "import-report": uploads,
        "import-rejected": uploads,
        "dashboard-list": [{"name": "pairs"}, {"name": "names"}],
        "release": [{"query": "?since=v1"}],
        "ruling": [{"query": f"?event={event.pk}&name=quolmwick&label=DIST"}],
        "export-losses": [{"query": "?format=conll"}],
        "export-download": [{"query": "?format=csv"}],
    }
    return Exhibit(lead, arguments, variants)


def _answer(team):
    """They agree on two items and differ on a third, which is returned."""
    first, second = team
    for differ in (False, False, True):
        (hold,) = next_items(first).holds
        answers = RIVALS[first.project.kind_name](hold.item)
        send(first, hold.item, answers[0], flag=marked("flag") * differ)
        next_items(second, 5)
        send(second, hold.item, answers[differ])
    return Item.objects.get(pk=hold.item_id)
