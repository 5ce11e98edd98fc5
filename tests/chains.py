"""An event's chain on synthetic posts, and a stand-in for IDRISI's repository."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.actions.accounts import ensure_user
from annotate.actions.chains import Plan, start_event
from annotate.actions.importing import Choices
from tests.scenes import run_jobs
from tests.tuning import rows, write_rows

NEWS, NOISE = "Bridge down in Derna", "Lunch was great"
DAMAGE, CHAT = {"labels": ["infrastructure_and_utility_damage"]}, {"labels": ["not_humanitarian"]}
IDRISI_EVENTS = [("EN", "kerala_floods_2018"), ("EN", "cyclone_idai_2019"), ("AR", "covid_2019")]


def administrator():
    return ensure_user("root", administrator=True)


def posts_file(*texts, first=1):
    """With labels of its own, which a new event leaves out."""
    lines = [f"{number},{text},sympathy_and_support" for number, text in enumerate(texts, first)]
    return SimpleUploadedFile("posts.csv", "\n".join(["id,text,label", *lines]).encode())


def follow():
    run_jobs("import_file", "sift", "feed", "take_event", "authors", "past_events")


def start(user, *texts, **chosen):
    plan = Plan(**{"name": "Storm Daniel", "sift_by": "categories", "kinds": ["mentions", "links"], **chosen})
    started = start_event(user, plan, posts_file(*texts) if texts else None, Choices(posts_only=True))
    follow()
    return started


def texts_in(project):
    return sorted(project.items.values_list("post__text", flat=True))


@contextmanager
def idrisi_repository(root):
    """Yields its address."""
    for seed, (language, event) in enumerate(IDRISI_EVENTS):
        (folder := root / f"LMR/data/{language}/gold-random-json/{event}").mkdir(parents=True)
        label = {"humAID_class": "caution_and_advice"} if language == "EN" else {"info_class": "relevant"}
        write_rows(folder / "train.jsonl", (row | label for row in rows(4, seed)))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
