"""Makes pictures and clips, and brings them into a project. All of them are synthetic."""

import csv
import io
import zipfile
from fractions import Fraction
from random import Random

import av
import numpy as np
from PIL import Image, ImageDraw

from annotate.actions.importing import Choices, import_file
from annotate.actions.media_uploads import add_media
from annotate.actions.projects import configure, create_project
from annotate.queries.access import OPERATOR
from inference.captioner import Captioner


def drawing(seed, size=(160, 120)):
    """Blocks of colour, unlike those of any other seed."""
    dice, picture = Random(seed), Image.new("RGB", size, "grey")
    for _ in range(12):
        x, y = dice.randrange(size[0]), dice.randrange(size[1])
        box = (x - size[0] // 5, y - size[1] // 5, x + size[0] // 5, y + size[1] // 5)
        ImageDraw.Draw(picture).rectangle(box, tuple(dice.choices(range(256), k=3)))
    return picture


def encoded(picture, format="JPEG", **options):
    written = io.BytesIO()
    picture.save(written, format, **options)
    return written.getvalue()


def clip(scenes, *, seconds=1, rate=5, sound=False, tags=(), rotation=0, format="mp4", codec="mpeg4"):
    """Shows each picture for `seconds`."""
    written = io.BytesIO()
    with av.open(written, "w", format) as container:
        container.metadata.update(tags)
        video = container.add_stream(codec, rate=rate, width=scenes[0].width, height=scenes[0].height, bit_rate=10**6)
        if rotation:
            video.set_display_rotation(rotation)
        audio = container.add_stream("aac", rate=44100, layout="mono") if sound else None
        for picture in scenes:
            for _ in range(round(seconds * rate)):
                container.mux(video.encode(av.VideoFrame.from_image(picture)))
        container.mux(video.encode())
        if audio:
            wave = np.sin(np.arange(44100 * seconds * len(scenes)) / 20, dtype=np.float32)
            tone = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
            tone.sample_rate, tone.pts, tone.time_base = 44100, 0, Fraction(1, 44100)
            container.mux(audio.encode(tone) + audio.encode())
    return written.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(files):
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return written.getvalue()


def write_posts(path, rows, columns=("id", "text", "image")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def sorting_project(slug="sorting"):
    project = create_project(OPERATOR, slug, "categories", preset="informativeness")
    configure(OPERATOR, project, audit_share=0)
    return project


def add_illustrated(project, folder, *posts):
    """Items for posts given as (text, {name: content}). With no model they are served in this order."""
    first = project.items.count() + 1
    rows = [(number, text, name) for number, (text, own) in enumerate(posts, first) for name in own or [""]]
    import_file(OPERATOR, project, write_posts(folder / "posts.csv", rows), Choices())
    (folder / "given").mkdir(exist_ok=True)
    files = {name: content for _, own in posts for name, content in own.items() if content}
    add_media(OPERATOR, project, write_files(folder / "given", files))
    items = list(project.items.order_by("pk"))
    for place, item in enumerate(items):
        item.draw = place / len(items)
    project.items.bulk_update(items, ["draw"])
    return items[first - 1 :]


def stand_in_captioner(monkeypatch):
    """Replies with the prompt and the picture's size, in place of a model. Returns the prompts that it was asked."""
    asked = []

    def describe(captioner, pictures, prompt):
        asked.extend([prompt] * len(pictures))
        return [f"{prompt} {Image.open(io.BytesIO(each)).width}" for each in pictures]

    monkeypatch.setattr(Captioner, "describe", describe)
    return asked
