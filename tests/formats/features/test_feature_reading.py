import io
import json
import zipfile

import pytest
import shapefile
from pyproj import CRS, Transformer

from annotate.errors import Refused
from annotate.formats.features import reading, shapefiles
from annotate.formats.source import Options
from learning.geography import Shapes
from tests.grading import area, point

LONG_ISLAND_FEET = 2263
CONEY_ISLAND, CENTRAL_PARK = (40.5755, -73.985), (40.7812, -73.9665)


@pytest.fixture
def read(tmp_path):
    def read_content(content, sites=True, **options):
        content = json.dumps(content) if isinstance(content, dict | list) else content
        (path := tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        return reading.read_features(path, Options(**options), sites=sites)

    return read_content


def collection(*geometries, **properties):
    features = [{"type": "Feature", "properties": properties, "geometry": each} for each in geometries]
    return {"type": "FeatureCollection", "features": features}


def ring_in_feet():
    to_feet = Transformer.from_crs(4326, LONG_ISLAND_FEET, always_xy=True).transform
    return [to_feet(*corner) for corner in reversed(area(-74, 40.57, -73.97, 40.58)["coordinates"][0])]


def zipped_shapefile(without="", encoding="utf-8", **changed):
    parts = {name: io.BytesIO() for name in ("shp", "shx", "dbf")}
    with shapefile.Writer(**parts, encoding=encoding) as writer:
        writer.field("EVAC_ZONE", "C")
        writer.poly([ring_in_feet()])
        writer.record("Zóna A")
    contents = {name: part.getvalue() for name, part in parts.items()}
    contents |= {"prj": CRS.from_epsg(LONG_ISLAND_FEET).to_wkt("WKT1_ESRI"), **changed}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/zones/._Zones.shp", "junk")
        for name in contents.keys() - {without}:
            archive.writestr(f"zones/Zones.{name.upper()}", contents[name])
    return packed.getvalue()


@pytest.mark.parametrize("saved", [{}, {"without": "shx"}, {"encoding": "cp1252", "cpg": "1252"}])
def test_a_shapefile_in_state_plane_feet_lands_on_coney_island(read, saved):
    zones = read(zipped_shapefile(**saved), sites=False)
    assert Shapes(zones).contains([CONEY_ISLAND, CENTRAL_PARK]).tolist() == [True, False]
    assert zones[0]["properties"] == {"name": "Zóna A"}


def test_geojson_that_names_its_projection_is_reprojected(read):
    named = {"crs": {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{LONG_ISLAND_FEET}"}}}
    zones = read(collection({"type": "Polygon", "coordinates": [ring_in_feet()]}) | named, sites=False)
    assert Shapes(zones).contains([CONEY_ISLAND]).all()


def test_a_spreadsheets_points_are_read_with_their_local_times(read):
    table = "Name;Latitude;Longitude;Date;Time\r\nسد;33,89;35,5;04/08/2020;18:08\r\nPort;33,9;35,52;13/08/2020;\r\n"
    dam, port = read(table.encode("utf-16"), time_zone="Asia/Beirut")
    assert dam["geometry"] == point(33.89, 35.5)
    assert dam["properties"] == {"name": "سد", "time": "2020-08-04T15:08:00+00:00"}
    assert port["properties"]["time"] == "2020-08-12T21:00:00+00:00"


def test_an_earthquake_feeds_depths_and_millisecond_times_are_understood(read):
    quake = {"type": "Point", "coordinates": [37.0143, 37.2256, 10]}
    (site,) = read(collection(quake, None, place="Pazarcik", time=1675646254000))
    assert site["geometry"] == point(37.2256, 37.0143)
    assert site["properties"] == {"name": "Pazarcik", "time": "2023-02-06T01:17:34+00:00"}


def test_a_bare_geometry_and_one_feature_a_line_read_like_a_collection(read):
    whole = collection(point(1, 2), point(3, 4))
    assert read("\n".join(map(json.dumps, whole["features"]))) == read(whole)
    assert read(point(1, 2)) == read(whole)[:1]


def test_what_is_stored_reads_back_the_same_across_the_180th_meridian(read):
    zones = read(collection(area(179, -17, -179, -16), name="Taveuni"), sites=False)
    assert Shapes(zones).contains([(-16.5, -179.5), (-16.5, 0)]).tolist() == [True, False]
    assert read({"type": "FeatureCollection", "features": zones}, sites=False) == zones


def test_an_outline_that_crosses_itself_keeps_both_its_loops(read):
    bow = {"type": "Polygon", "coordinates": [[[0, 0], [2, 2], [2, 0], [0, 2], [0, 0]]]}
    assert Shapes(read(bow, sites=False)).contains([(1, 0.3), (1, 1.7), (1.8, 1)]).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "lat"),
        (collection(), "holds no shape"),
        ('{"type": "FeatureCollection", "features": [{"type": ', "not valid JSON"),
        ('{"features": ' + "[" * 5000, "nested"),
        (collection(point(1, 2), {"type": "Polygon", "coordinates": [[1, 2]]}), "Feature 2: It is not a GeoJSON"),
        (collection({"type": "Point", "coordinates": ["a", {}]}), "not a GeoJSON"),
        (collection({"type": "Polygon", "coordinates": []}), "no coordinates"),
        (collection(area(0, 0, 0, 1)), "enclose nothing"),
        (collection(point(151, -33)), "not a longitude and a latitude"),
        (collection(point(1, 2), time="soon"), "“soon” is not a time"),
        (collection(point(1, 2), name="\ud800"), "half of a character"),
        (collection(point(1, 2)) | {"crs": {"properties": {"name": "EPSG:999999"}}}, "not a known coordinate"),
        ("lat,lon\n1,2\n95,2\n", "Line 3: “95” is not a latitude"),
        ("name,lat\nDam,1\n", "no column of longitudes"),
        (b"\0\0\x27\x0a\0\0\0\0", "must be zipped"),
        (zipped_shapefile(without="prj"), ".prj file"),
        (zipped_shapefile(without="shp"), "no .shp file"),
        (zipped_shapefile(prj="nonsense"), "does not name a known"),
        (zipped_shapefile(shp=b"short"), "cannot be read"),
        (zipped_shapefile(encoding="cp1252"), "give their encoding"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Refused, match=cause):
        read(content)


def test_points_are_no_evacuation_zone(read):
    with pytest.raises(Refused, match="Line 2: An evacuation zone is an area"):
        read("lat,lon\n1,2\n", sites=False)


def test_limits_count_shapes_and_what_an_archive_unpacks_to(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FEATURES", 1)
    monkeypatch.setattr(shapefiles, "MAX_BYTES", 10_000)
    with pytest.raises(Refused, match="at most"):
        read(collection(point(1, 2), point(3, 4)))
    with pytest.raises(Refused, match="more than 50 MB"):
        read(zipped_shapefile(dbf=bytes(20_000)))


def test_new_yorks_published_zone_is_read(read, shared_data):
    zones = read((shared_data / "zones/nyc-zone-a.geojson").read_bytes(), sites=False)
    assert Shapes(zones).contains([CONEY_ISLAND, CENTRAL_PARK]).tolist() == [True, False]
