"""A transformer so small that it is fine-tuned in a second, and synthetic posts that it can learn."""

import json
import string
import threading
from functools import cache
from pathlib import Path
from random import Random
from tempfile import mkdtemp

from django.conf import settings

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_project
from annotate.actions.tuning import configure_tuning
from annotate.queries.access import OPERATOR
from inference.tuning.plan import ENCODER, MODEL, Progress

OPENINGS = ["boats needed", "roads shut", "no power", "food sent", "water rising"]
UNSEEN = "boats needed near qwzrtk today"
WINDOW = 30


@cache
def tiny_base():
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = Path(mkdtemp(dir=settings.HOME), "base")
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    words = sorted({*" ".join(OPENINGS).split(), "near", "says", "today"})
    vocabulary = {
        token: row for row, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *words])
    }
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=WINDOW + 2, **sizes)).save_pretrained(
        folder
    )
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return str(folder)


@cache
def tiny_encoder():
    """The same model, exported and not fine-tuned."""
    from inference.export import export

    folder = Path(tiny_base()).with_name("untuned")
    folder.mkdir()
    export(tiny_base(), folder)
    return str(folder)


def carry_out_here(folder, threads, go_on):
    """The training program's own steps, without the seconds that a new process spends importing torch."""
    from inference.export import export
    from inference.tuning.__main__ import train

    train(folder, threading.Event())
    (folder / ENCODER).mkdir()
    export(str(folder / MODEL), folder / ENCODER)
    return go_on(Progress.read(folder))


def rows(count, seed=0):
    """As IDRISI writes them. The made-up word is a place if it starts with q, and then follows `near`."""
    dice = Random(seed)
    for number in range(count):
        place = dice.random() < 0.6
        name = "bq"[place] + "".join(dice.choices("cdfgkrtwxz", k=6))
        opening = f"{dice.choice(OPENINGS)} {'near' if place else 'says'} "
        span = {"text": name, "type": "District", "start_offset": len(opening), "end_offset": len(opening) + len(name)}
        yield {"tweet_id": f"{seed}-{number}", "text": f"{opening}{name} today", "location_mentions": [span] * place}


def write_rows(path, some):
    path.write_text("".join(json.dumps(row) + "\n" for row in some), encoding="utf-8")
    return path


def tiny_project(slug="floods", kind="mentions", **chosen):
    project = create_project(OPERATOR, slug, kind, encoder=tiny_encoder(), **chosen)
    configure(OPERATOR, project, audit_share=0)
    configure_tuning(OPERATOR, project, base=tiny_base(), automatic=False)
    return project


def decide(project, some, event="", **choices):
    path = write_rows(Path(mkdtemp(dir=settings.HOME), "posts.jsonl"), some)
    import_file(OPERATOR, project, path, Choices(event_name=event or project.slug, **choices))
    project.refresh_from_db()
    return project
