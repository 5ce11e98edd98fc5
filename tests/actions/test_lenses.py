import pytest
from django.utils import timezone

from annotate.actions import lenses
from annotate.actions.erasure import erase_author
from annotate.actions.item_removal import remove_items
from annotate.actions.locking import writing
from annotate.actions.silver import withdraw_silver
from annotate.management.samples import storm
from annotate.models import Event, Job, Lens, LensBlock, Role, Stirring
from annotate.queries.access import OPERATOR
from annotate.queries.crisis_map.following import AWAKE, JOB
from tests.mapping import DAMAGE, NEEDS, Scene, counted
from tests.scenes import client_of, join
from tests.silver import make_silver

pytestmark = pytest.mark.django_db


@pytest.fixture
def scene():
    return Scene("categories")


def test_the_map_follows_an_item_through_suggestion_silver_decision_and_removal(scene):
    project = scene.projects["categories"]
    assert scene.read()["posts"] == counted()
    item = scene.item("categories", scene.post(lat=10, lon=76))
    assert scene.read()["posts"] == counted(unlabelled=1)
    scene.answer(item, {"labels": [NEEDS]}, gold=False)
    assert scene.read(labels=NEEDS)["posts"] == counted(model=1)
    make_silver(project, [item], lambda item: {"labels": [DAMAGE]})
    assert scene.read(labels=DAMAGE)["posts"] == counted(model=1)
    assert scene.read("posts")["results"][0]["answers"][0]["tier"] == "silver"
    withdraw_silver(OPERATOR, project)
    assert scene.read(labels=DAMAGE)["posts"] == counted()
    scene.answer(item, {"labels": [DAMAGE]})
    assert scene.read(labels=DAMAGE)["posts"] == counted(gold=1)
    other = scene.item("categories", scene.post(lat=10, lon=76))
    assert scene.read()["posts"] == counted(1, unlabelled=1)
    with writing(project) as locked:
        remove_items(locked, [other.pk])
    assert scene.read()["posts"] == counted(1)
    assert not Stirring.objects.exists()


def test_a_change_reads_only_its_own_post_and_a_large_event_is_read_in_batches(scene, monkeypatch):
    monkeypatch.setattr(lenses, "_BATCH", 2)
    items = [scene.item("categories", scene.post(lat=10, lon=76, pk=700 * n + 1)) for n in range(6)]
    assert scene.read()["posts"] == counted(unlabelled=6)
    before = set(LensBlock.objects.values_list("number", "revision"))
    scene.answer(items[0], {"labels": [NEEDS]})
    assert scene.read()["posts"] == counted(1, unlabelled=5)
    assert len(before - set(LensBlock.objects.values_list("number", "revision"))) == 1 < len(before)
    for item in items[1:]:
        scene.answer(item, {"labels": [NEEDS]})
    assert scene.read()["posts"] == counted(6)


def test_nothing_is_spent_on_a_map_that_nobody_watches_and_it_catches_up_when_opened(scene):
    item = scene.categorise(scene.post(lat=10, lon=76), gold=False)
    assert not Job.objects.filter(name=JOB).exists()
    assert scene.read(labels=NEEDS)["posts"] == counted(model=1)
    Lens.objects.update(watched_at=timezone.now() - 2 * AWAKE)
    scene.answer(item, {"labels": [DAMAGE]}, gold=False)
    assert not Stirring.objects.exists()
    assert scene.client.get(scene.api).json()["state"]["trouble"] == "No worker is running."
    assert scene.read(labels=NEEDS)["posts"] == counted()


def test_an_erased_author_leaves_the_stored_map_at_once(scene):
    scene.categorise(scene.post(lat=10, lon=76, author="resident"))
    scene.categorise(scene.post("Another post", lat=20, lon=70, author="neighbour"))
    assert scene.read()["posts"] == counted(2)
    erase_author(OPERATOR, scene.projects["categories"], author="resident")
    assert not LensBlock.objects.exists()
    assert not scene.client.get(f"{scene.api}cells/").json()["cells"]
    assert [cell[1:3] for cell in scene.read()["cells"]] == [[20, 70]]


def test_the_demo_has_places_areas_and_categories_over_time(scene):
    storm.make()
    scene.event = Event.objects.get(name=storm.EVENT)
    scene.api = f"/api/v1/events/{scene.event.pk}/map/"
    for project in scene.event.projects.all():
        client = client_of(join(project, "responder", Role.RESPONDER))
    assert scene.read(client=client, labels=NEEDS)["posts"]["gold"] > 20
    assert [area["name"] for area in scene.read("places", client)["areas"]] == ["North Carolina"]
    assert len(scene.read("timeline", client)["steps"]) > 50
