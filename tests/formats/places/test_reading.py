import json
import zipfile

import osmium
import pytest
from osmium.osm.mutable import Node, Way

from annotate.errors import Refused
from annotate.formats.places.entries import Entry
from annotate.formats.places.nominatim import entry_of
from annotate.formats.places.reading import open_places
from tests.places import nominatim_result

DUMP = (
    "7\tBechtelîda\tBechtelida\tbshtlyda,بشتليدا\t34.13\t35.72\tP\tPPL\tLB\t\t05\t\t\t\t0\t\t914\tAsia/Beirut\t2014\n"
)


@pytest.fixture
def read(tmp_path):
    def read_file(content=None, encoding=""):
        if content is not None:
            (tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        with open_places(tmp_path / "upload", encoding) as reading:
            rows = list(reading.entries)
        return [row for row in rows if isinstance(row, Entry)], dict(
            row[:2] for row in rows if not isinstance(row, Entry)
        )

    return read_file


def test_a_geonames_dump_reads_zipped_or_not(read, tmp_path):
    entries, faults = read(DUMP + "8\tCut short\n" + DUMP.replace("34.13", "134"))
    assert [(entry.place["id"], entry.place["type"], entry.names) for entry in entries] == [
        ("geonames:7", "CITY", ["Bechtelida", "بشتليدا"])
    ]
    assert "19 columns" in faults[2]
    assert "not a latitude" in faults[3]
    with zipfile.ZipFile(tmp_path / "upload", "w") as archive:
        archive.writestr("readme.txt", "About")
        archive.writestr("LB.txt", DUMP)
    assert read() == (entries, {})


@pytest.mark.parametrize(
    "content",
    [
        "name,lat,lon\nCafé,33.5,-7.25\n",
        "Our shelters\n\nPlace Name;Latitude;Longitude\r\nCafé;33,5;-7,25\r\n".encode("utf-8-sig"),
        "X\tY\tName\n7.25 W\t33.5° N\tCafé\n".encode("utf-16"),
        'name,coordinates\nCafé,"33.5, -7.25"\n',
    ],
)
def test_a_table_reads_as_people_save_it(read, content):
    (entry,), faults = read(content)
    assert (entry.place["name"], entry.place["lat"], entry.place["lon"], faults) == ("Café", 33.5, -7.25, {})


def test_a_tables_optional_columns_are_used(read):
    table = "name,lat,lon,type,alt_names,name:ar,country\nCafé,1,2,village,Kafe;Kaf,مقهى,LB\n"
    (entry,), _ = read(table)
    assert (entry.place["type"], entry.place["country_code"], entry.names) == ("CITY", "lb", ["Kafe", "Kaf", "مقهى"])
    assert read("name,lat,lon\nCafé,1,2\n".encode("cp1252"), "cp1252")[0][0].place["id"] == entry.place["id"]


def test_a_bad_row_costs_only_itself(read):
    entries, faults = read(b'name,lat,lon\n,1,2\nA,,\nB,nan,2\nC,1\n"D,1,2\nE\xff,1,2\nGood,1,2\n')
    assert [entry.place["name"] for entry in entries] == ["Good"]
    causes = ["no name", "no coordinates", "not a latitude", "3 columns", "quotation marks", "not text"]
    assert [cause in faults[line] for line, cause in enumerate(causes, 2)] == [True] * 6


def feature(name, kind, coordinates):
    return {"type": "Feature", "properties": {"name": name}, "geometry": {"type": kind, "coordinates": coordinates}}


@pytest.mark.parametrize("lines", [True, False])
def test_geojson_shapes_become_points_and_boxes(read, lines):
    features = [
        feature("Shelter", "Point", [35.5, 33.9, 12]),
        feature("Bend", "LineString", [[0, 0], [1.5, 0], [2, 2.5]]),
        feature("Camp", "Polygon", [[[0, 0], [2, 0], [2, 4], [0, 0]]]),
        feature("Projected", "Point", [3951841.9, 4015382.4]),
        {"type": "Feature", "geometry": None},
    ]
    collection = json.dumps({"type": "FeatureCollection", "features": features}, indent=2)
    entries, faults = read("\n".join(map(json.dumps, features)) if lines else collection)
    assert [[entry.place[part] for part in ("type", "lat", "lon", "bbox")] for entry in entries] == [
        ["HPOI", 33.9, 35.5, None],
        ["ST", 0, 1.5, [0, 0, 2, 2.5]],
        ["NBHD", 2, 1, [0, 0, 2, 4]],
    ]
    assert "WGS 84" in faults[4]
    assert "geometry" in faults[5]


def test_an_extracts_ways_merge_by_name_and_nearness(read, tmp_path):
    spots = [(7.42, 43.73), (7.421, 43.73), (7.422, 43.731), (7.5, 43.8), (7.501, 43.8)]
    street = {"highway": "residential", "name": "Rue Haute"}
    with osmium.SimpleWriter(str(tmp_path / "town.osm.pbf")) as writer:
        for number, spot in enumerate(spots, 1):
            writer.add_node(Node(id=number, location=spot))
        writer.add_node(Node(id=9, location=spots[0], tags={"place": "suburb", "name": "Port", "name:ar": "المرفأ"}))
        for number, nodes in enumerate([[1, 2], [2, 3, 77], [4, 5]], 1):
            writer.add_way(Way(id=number, nodes=nodes, tags=street))
        writer.add_way(Way(id=4, nodes=[1, 2, 3, 1], tags={"amenity": "hospital", "name": "Clinique"}))
    packed = (tmp_path / "town.osm.pbf").read_bytes()
    found = {entry.place["id"]: entry for entry in read(packed)[0]}
    types = {"osm:node/9": "NBHD", "osm:way/1": "ST", "osm:way/3": "ST", "osm:way/4": "HPOI"}
    assert {number: entry.place["type"] for number, entry in found.items()} == types
    assert found["osm:way/1"].place["bbox"] == [7.42, 43.73, 7.422, 43.731]
    assert found["osm:node/9"].names == ["المرفأ"]
    with pytest.raises(Refused, match="cannot be read as an"):
        read(packed[:-20])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        ("", "empty"),
        ("id,text\n1,Help\n", "name column"),
        ("name,town\nA,B\n", "no columns of coordinates"),
        ('{"features": [', "not valid JSON"),
        (b"PK\x03\x04broken", "cannot be unpacked"),
    ],
)
def test_a_file_of_something_else_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(Refused, match=cause):
        read(content)


def test_a_nominatim_result_becomes_a_place():
    found = entry_of(nominatim_result()).place
    assert (found["id"], found["name"], found["type"]) == ("osm:way/42", "معهد الأورام", "HPOI")
    assert (found["bbox"], found["country_code"], found["region"]) == ([31.22, 30.02, 31.24, 30.04], "eg", "EG-C")
    assert entry_of(nominatim_result(boundingbox=["x"] * 4, address=[], extratags=None)).place["bbox"] is None
    for broken in ([], nominatim_result(osm_id=None), nominatim_result(lat="north"), nominatim_result(display_name="")):
        with pytest.raises(Refused):
            entry_of(broken)


@pytest.mark.parametrize("people", ["15400.0", "15.400", "15\u202f400", "15,400"])
def test_a_list_gives_the_same_places_however_a_spreadsheet_saved_it(read, people):
    plain, _ = read("name;lat;lon;population\nSão João;-19.8;34.8;15400\n")
    entries, faults = read(f"name;lat;lon;population\nSa\u0303o\xa0João;-19,8;34,8;{people}\nTotal;-19,8;34,8;15400\n")
    assert entries == plain
    assert "total" in faults[3]


def test_a_result_that_went_through_a_data_frame_is_the_same_place():
    mangled = nominatim_result(osm_type="Way ", osm_id=42.0, place_rank="30", importance="0.5")
    assert entry_of(mangled) == entry_of(nominatim_result(importance=0.5))
