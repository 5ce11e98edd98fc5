import io
import socket
from fractions import Fraction
from random import Random

import av
import numpy as np
import pytest
from PIL import ExifTags, Image

from annotate.errors import Refused
from annotate.formats.media import clips, reading
from annotate.formats.media.finding import Entry
from annotate.formats.media.reading import MAX_KEYFRAMES, clean, copy_of
from tests.media import clip, drawing, encoded

HOME = "+33.8938+035.5018/"


def cleaned(content):
    return clean(io.BytesIO(content))


def difference(jpeg, picture):
    return np.abs(np.asarray(Image.open(io.BytesIO(jpeg)), int) - np.asarray(picture)).mean()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_picture_is_turned_upright_and_loses_its_position_and_comments(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = "SECRET"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (33.0, 53.0, 37.0)}
    original = encoded(drawing(1), format, exif=exif.tobytes(), comment=b"SECRET", xmp=b"SECRET")
    assert b"SECRET" in original
    made = cleaned(original)
    for jpeg in (made.content, made.stills[0].jpeg):
        assert b"SECRET" not in jpeg
        assert not Image.open(io.BytesIO(jpeg)).getexif()
        assert difference(jpeg, drawing(1).rotate(-90, expand=True)) < 10


def test_transparent_deep_and_large_pictures_look_as_they_did():
    white, grey = Image.new("RGB", (8, 8), "white"), Image.new("RGB", (8, 8), (128,) * 3)
    assert difference(cleaned(encoded(Image.new("RGBA", (8, 8)), "PNG")).content, white) < 2
    assert difference(cleaned(encoded(Image.new("I;16", (8, 8), 32768), "PNG")).content, grey) < 2
    assert cleaned(encoded(drawing(1, (4000, 1000))))[1:3] == (1600, 400)


def test_a_clip_is_turned_upright_keeps_its_sound_and_loses_its_position():
    original = clip([drawing(1), drawing(2)], sound=True, tags={"location": HOME, "title": "SECRET"}, rotation=-90)
    with av.open(io.BytesIO(original)) as source:
        assert "location" in source.metadata
    made = cleaned(original)
    assert (made.width, made.height, made.seconds) == (120, 160, 2)
    assert difference(made.stills[0].jpeg, drawing(1).rotate(-90, expand=True)) < 12
    assert b"SECRET" not in made.content
    with av.open(io.BytesIO(made.content)) as copy:
        assert set(copy.metadata) <= {"encoder"}
        assert [stream.codec_context.name for stream in copy.streams] == ["vp9", "opus"]
        assert sum(frame.samples for frame in copy.decode(audio=0)) / 48000 == pytest.approx(2, abs=0.2)


def test_a_scene_is_one_keyframe_however_long_it_lasts_or_often_it_returns():
    made = cleaned(clip([drawing(1), drawing(1), drawing(2), drawing(1), drawing(3)], rate=2))
    assert len(made.stills) == 3
    assert made.scenes == ((0, 0), (2, 1), (3, 0), (4, 2))


def test_scenes_that_differ_only_in_colour_are_kept_apart():
    assert len(cleaned(clip([Image.new("RGB", (64, 48), name) for name in ("red", "red", "blue")])).stills) == 2


def test_a_busy_clip_is_thinned_from_its_start_to_its_end():
    made = cleaned(clip([drawing(seed) for seed in range(30)], rate=1))
    assert len(made.stills) == MAX_KEYFRAMES
    assert (made.scenes[0], made.scenes[-1]) == ((0, 0), (29, MAX_KEYFRAMES - 1))


def test_a_moving_gif_and_other_containers_are_clips():
    gif = encoded(drawing(1), "GIF", save_all=True, append_images=[drawing(2)], duration=1000)
    others = [clip([drawing(1), drawing(2)], format=name, rate=25) for name in ("avi", "matroska", "mpegts")]
    for content in (gif, *others):
        made = cleaned(content)
        assert len(made.stills) == 2
        assert made.seconds == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>", "not a picture"),
        (encoded(drawing(1))[:900], "damaged"),
        (clip([drawing(1)])[:900], "damaged"),
        (b"\0\0\0\x18ftypheic" + bytes(100), "HEIC"),
        (encoded(Image.new("1", (10_000, 9_000)), "PNG"), "80 million pixels"),
        (clip([drawing(1)], seconds=620, rate=Fraction(1, 10)), "longer than 10 minutes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_no_use_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        cleaned(content)


def test_limits_hold_for_files_that_do_not_state_their_size(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    with pytest.raises(Refused, match="larger than"), copy_of(Entry(("a",), lambda: io.BytesIO(bytes(1001)))):
        pass
    monkeypatch.setattr(clips, "_MOST_FRAMES", 3)
    with pytest.raises(Refused, match="longer than"):
        cleaned(clip([drawing(1)]))


def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.ts").write_bytes(clip([drawing(1)], format="mpegts", rate=25))
    with socket.create_server(("127.0.0.1", 0)) as own:
        own.setblocking(False)
        address = f"http://127.0.0.1:{own.getsockname()[1]}/other.ts"
        lists = [f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n", "ffconcat version 1.0\nfile other.ts\n"]
        for playlist in lists:
            with pytest.raises(Refused):
                cleaned(playlist.encode())
        with pytest.raises(BlockingIOError):
            own.accept()


def test_damage_anywhere_gives_a_copy_or_a_refusal():
    dice, outcomes = Random(0), set()
    for original in (encoded(drawing(1), "PNG"), encoded(drawing(1), "GIF"), clip([drawing(1)], sound=True)):
        for _ in range(40):
            damaged = bytearray(original)
            for _ in range(4):
                damaged[dice.choice([1, -1]) * dice.randrange(min(1500, len(damaged)))] = dice.randrange(256)
            try:
                outcomes.add(bool(cleaned(damaged).stills))
            except Refused:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}
