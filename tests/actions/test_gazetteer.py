import json

import pytest
from django.core.management import call_command

from annotate.actions.gazetteer import add_linked_places, load_places, remove_source
from annotate.errors import Forbidden, NotFound, Refused
from annotate.models import PlaceName, ProjectPlace
from annotate.queries.access import OPERATOR
from annotate.queries.gazetteer.search import Gazetteer
from tests.places import nominatim_result
from tests.scenes import join, make_project


@pytest.fixture
def shelters(tmp_path):
    path = tmp_path / "shelters.csv"
    path.write_text(
        "name,lat,lon,name_ar\nQuayside Shelter,33.9,35.5,مرفأ بيروت\nZumwalt Gym,29.76,-95.37,\nBad,x,y,\n"
    )
    return path


def names(project, text, **options):
    return [match.place["name"] for match in Gazetteer(project).search(text, **options)]


def test_places_belong_to_one_project_and_load_once(project, shelters):
    report = load_places(OPERATOR, project, shelters)
    assert (report.added, report.rejected, report.faults[0].line) == (2, 1, 4)
    stored = PlaceName.objects.count()
    again = load_places(OPERATOR, project, shelters, name="copy")
    assert (again.added, again.known, PlaceName.objects.count()) == (0, 2, stored)
    assert [(source.name, source.place_count) for source in project.place_sources.all()] == [("shelters.csv", 2)]
    assert "Zumwalt Gym" not in names(make_project("other"), "Zumwalt Gym")
    for text in ("#مرفأ_بيروت", "بمرفأ بيروت", "quaysi", "Qauyside Shelter", "Qauysde Sheltr"):
        assert names(project, text)[0] == "Quayside Shelter"


def test_a_place_gets_the_address_around_it(project, shelters):
    load_places(OPERATOR, project, shelters)
    gym = Gazetteer(project).search("Zumwalt Gym")[0].place
    assert gym["address"] == "Zumwalt Gym, Houston, Harris County, Texas, United States"
    assert (gym["country_code"], gym["region"]) == ("us", "US-TX")


def test_loading_again_finishes_an_interrupted_load(project, tmp_path):
    path = tmp_path / "many.csv"
    path.write_text("name,lat,lon\n" + "".join(f"Tent {number},33.9,35.5\n" for number in range(2100)))

    def stop(rows, share):
        if rows == 2000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_places(OPERATOR, project, path, progress=stop)
    report = load_places(OPERATOR, project, path)
    assert (report.added, report.known) == (1100, 1000)
    assert names(project, "Tent 17")[0] == "Tent 17"


def test_the_near_one_of_very_many_namesakes_is_found(project, tmp_path):
    path = tmp_path / "streets.csv"
    path.write_text("name,lat,lon\n" + "".join(f"Zq Street,{number / 10},20\n" for number in range(500)))
    load_places(OPERATOR, project, path)
    for text in ("Zq Street", "Zq Str"):
        assert Gazetteer(project).search(text, near=[(45, 20)])[0].place["lat"] == 45


def test_a_source_can_be_removed_by_a_lead_alone(project, shelters):
    annotator = join(project, "ann").user
    with pytest.raises(Forbidden):
        load_places(annotator, project, shelters)
    load_places(OPERATOR, project, shelters)
    with pytest.raises(Forbidden):
        remove_source(annotator, project, "shelters.csv")
    assert remove_source(OPERATOR, project, "shelters.csv") == 2
    assert not PlaceName.objects.exists()
    assert not ProjectPlace.objects.exists()
    with pytest.raises(NotFound):
        remove_source(OPERATOR, project, "shelters.csv")


def test_a_file_with_no_good_row_is_refused(project, shelters):
    shelters.write_text("name,lat,lon\nA,95,0\n")
    with pytest.raises(Refused, match=r"no places.*line 2.*latitude"):
        load_places(OPERATOR, project, shelters)
    assert not project.place_sources.exists()


def test_an_imported_link_teaches_its_spelling(project):
    assert add_linked_places(OPERATOR, project, [(nominatim_result(), "the NCI"), ({}, "nothing")]) == 1
    assert add_linked_places(OPERATOR, project, [(nominatim_result(), "Qxz hospital")]) == 0
    for text in ("the NCI", "Qxz hospital", "بمعهد الاورام", "National Cancer Institute"):
        assert names(project, text)[0] == "معهد الأورام"
    assert Gazetteer(project).matches("Qxz hospital")[0].untaught == 0


def test_a_town_from_two_sources_is_listed_once(project):
    cairo = nominatim_result(display_name="القاهرة, مصر", category="place", type="city", lat="30.04", lon="31.24")
    add_linked_places(OPERATOR, project, [(cairo, "Cairo")])
    found = [match.place for match in Gazetteer(project).search("القاهرة")]
    in_egypt = [place["name"] for place in found if (place["type"], place["country_code"]) == ("CITY", "eg")]
    assert in_egypt.count("القاهرة") + in_egypt.count("Cairo") == 1


def test_the_commands_load_list_search_and_remove(project, shelters, capsys):
    def run(*arguments):
        call_command(arguments[0], project.slug, *map(str, arguments[1:]))
        return capsys.readouterr().out

    assert "2 places added, 1 rejected.\n  line 4: “x” is not a latitude" in run("load_places", shelters)
    assert run("load_places") == "shelters.csv (CSV or TSV): 2\n"
    assert json.loads(run("search_places", "zumwalt g", "--near", 29.7, -95.4, "--limit", 1))["name"] == "Zumwalt Gym"
    assert "2 places removed" in run("load_places", "--remove", "shelters.csv")


def test_lebanese_villages_and_monacos_streets_are_found(project, shared_data):
    for name in ("LB.txt", "monaco.osm.pbf"):
        load_places(OPERATOR, project, shared_data / "gazetteer" / name)
    for text in ("Bechtelida", "Bashtalida", "بشتليدا", "ببشتليدا"):
        assert names(project, text)[0] == "Bechtelîda"
    assert names(project, "بعين الحلزون")[0] == "Aïn el Halazoûn"  # GeoNames has no Arabic name for it.
    assert names(project, "Rue Grimladi")[0] == "Rue Grimaldi"
    assert names(project, "bd des moulns")[0] == "Boulevard des Moulins"
