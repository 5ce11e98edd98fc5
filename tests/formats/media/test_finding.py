import pytest

from annotate.errors import Refused
from annotate.formats.media.finding import Listing, Places
from tests.media import write_files, zipped


def found(places, *names):
    """The content behind each name, or None."""
    with Listing(places, names) as listing:
        return [entry and entry.open().read() for entry in map(listing.find, names)]


@pytest.fixture(params=["folder", "zip"])
def given(request, tmp_path):
    def make(*names):
        files = {name: name.encode() for name in names}
        if request.param == "folder":
            return Places([write_files(tmp_path / "given", files)])
        return Places([write_files(tmp_path, {"given.zip": zipped(files)}) / "given.zip"])

    return make


@pytest.mark.parametrize(
    "name",
    [
        "pics/Caf\u00e9.jpg",
        "caf\u00e9.JPG",
        "C:\\Users\\me\\pics\\Cafe\u0301.jpg",
        "./renamed/Caf\u00e9.jpg",
        "https://pbs.example/media/Caf%C3%A9.jpg:large",
        "https://pbs.example/media/Caf%C3%A9?format=jpg&name=small",
    ],
)
def test_a_name_is_found_however_a_system_spells_it(given, name):
    assert found(given("pics/Caf\u00e9.jpg", "pics/._Caf\u00e9.jpg"), name) == ["pics/Caf\u00e9.jpg".encode()]


def test_folders_tell_files_of_one_name_apart_and_nothing_is_guessed(given):
    places = given("a/1.jpg", "b/1.jpg", "2.jpg")
    assert found(places, "/data/b/1.jpg", "a/1.jpg", "c/1.jpg") == [b"b/1.jpg", b"a/1.jpg", None]
    assert found(places, "a/2.jpg", "b/2.jpg") == [None, None]
    with pytest.raises(Refused, match="2 files have this name"):
        found(places, "1.jpg")


def test_beside_a_file_are_its_folders_and_zips(tmp_path):
    files = {"a.jpg": b"a", "pics/b.jpg": b"b", "x/y/z/c.jpg": b"c", "more.zip": zipped({"in/d.jpg": b"d"})}
    places = Places(beside=write_files(tmp_path, files | {"broken.zip": b"PK"}))
    assert found(places, "a.jpg", "b.jpg", "x\\y\\z\\c.jpg", "https://host.example/d.jpg") == [b"a", b"b", b"c", b"d"]
    assert found(places, "other/b.jpg", "c.jpg") == [None, None]


def test_no_name_reaches_outside(tmp_path):
    write_files(tmp_path, {"private/secret.jpg": b"secret", "given/a.jpg": b"a", "p.zip": zipped({"zipped.jpg": b"z"})})
    folder, secret = tmp_path / "given", tmp_path / "private/secret.jpg"
    (folder / "link.jpg").symlink_to(secret)
    (folder / "linked").symlink_to(secret.parent)
    (folder / "link.zip").symlink_to(tmp_path / "p.zip")
    names = ["../private/secret.jpg", "..\\private\\secret.jpg", str(secret), secret.as_uri(), "link.jpg", "zipped.jpg"]
    for name in [*names, "linked/secret.jpg", "secret.jpg", "\0", "/", "..", "x" * 5000]:
        assert found(Places([folder]), name) == found(Places(beside=folder), name) == [None], name


def test_a_broken_zip_or_a_missing_path_is_named(tmp_path):
    write_files(tmp_path, {"cut.zip": zipped({"a.jpg": b"a"})[:-30]})
    with pytest.raises(Refused, match=r"cut\.zip is damaged"):
        found(Places([tmp_path / "cut.zip"]), "a.jpg")
    with pytest.raises(Refused, match="no folder or zip"):
        Places([tmp_path / "absent"]).check()
