"""Core-seconds to caption and to store synthetic media, and what media add to handing out a post. One run, one core."""

import argparse
import io
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import av
import numpy as np
import torch
from PIL import Image

from benchmarks.pictures import burning_house, smiling_face
from benchmarks.scratch import open_scratch_home
from inference.captioning import Describer

_CLIP_SECONDS = 10


def spent(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def captions(count: int) -> None:
    from annotate.models.media import CAPTION_MODEL, CAPTION_PROMPT
    from annotate.tasks.caption import BATCH

    describer = Describer(CAPTION_MODEL)
    pictures = [(burning_house, smiling_face)[seed % 2](seed) for seed in range(count)]
    batches = [pictures[start : start + BATCH] for start in range(0, count, BATCH)]
    ours = sum(spent(partial(describer.describe, batch, CAPTION_PROMPT)) for batch in batches) / count
    print(f"{ours:7.2f} s a caption, over {count} pictures")
    describer.processor.image_processor.do_image_splitting = True
    tiled = spent(partial(describer.describe, pictures[:1], CAPTION_PROMPT))
    print(f"{tiled:7.2f} s with the model's own image splitting, on one picture: {tiled / ours:.1f} times as long")


def storing() -> None:
    from annotate.formats.media.reading import clean

    # Grain, as a camera gives: flat drawings are too easy to compress.
    grain = np.random.default_rng(0).integers(-8, 8, (3000, 4000, 3), np.int16)
    pixels = (np.asarray(burning_house(0).resize((4000, 3000))) + grain).clip(0, 255).astype(np.uint8)
    photo, film = io.BytesIO(), io.BytesIO()
    Image.fromarray(pixels).save(photo, "JPEG", quality=90)
    with av.open(film, "w", "mp4") as container:
        stream = container.add_stream("mpeg4", rate=30, width=1280, height=720, bit_rate=4_000_000)
        for step in range(30 * _CLIP_SECONDS):
            panned = np.ascontiguousarray(pixels[4 * step :, 4 * step :][:1440:2, :2560:2])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(panned, "rgb24")))
        container.mux(stream.encode())
    print(f"{median(spent(partial(clean, photo)) for _ in range(3)):7.2f} s to store a 12-megapixel JPEG")
    print(f"{spent(partial(clean, film)) / _CLIP_SECONDS:7.2f} s to store each second of a 720p clip")


def handing(sizes: list[int]) -> None:
    from annotate.actions.importing import Choices, import_file
    from annotate.actions.projects import create_project
    from annotate.models import Attachment
    from annotate.queries.access import OPERATOR
    from annotate.queries.media_status import media_status
    from annotate.queries.topics import topic_of

    for size in sizes:
        project = create_project(OPERATOR, f"posts-{size}", "categories")
        with tempfile.TemporaryDirectory() as folder:
            burning_house(0).save(Path(folder, "1.jpg"))
            rows = (f"{number},Post {number},{number}.jpg\n" for number in range(1, size + 1))
            Path(folder, "posts.csv").write_text("id,text,image\n0,No picture,\n" + "".join(rows))
            upload = import_file(OPERATOR, project, Path(folder, "posts.csv"), Choices())
        # Every name is given the one file, which spares making thousands.
        upload.attachments.update(medium=Attachment.objects.exclude(medium=None).values("medium")[:1])
        plain, pictured = (
            1000 * median(spent(partial(topic_of, project, item)) for _ in range(200))
            for item in project.items.select_related("post").order_by("pk")[:2]
        )
        page = 1000 * spent(partial(media_status, project))
        print(f"{size:,} posts with a picture: {pictured:.1f} ms to hand one out with it, {plain:.1f} ms without")
        print(f"{size:,} posts with a picture: {page:.0f} ms for the Media page's counts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=8, help="how many to caption; 0 leaves that out")
    parser.add_argument("--posts", type=int, nargs="+", default=[500, 50_000])
    chosen = parser.parse_args()
    torch.set_num_threads(1)
    with open_scratch_home():
        storing()
        handing(chosen.posts)
        if chosen.pictures:
            captions(chosen.pictures)


if __name__ == "__main__":
    main()
