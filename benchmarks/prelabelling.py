"""Posts pre-labelled per core-second, against `transformers.pipeline` with `dslim/bert-base-NER`, in one run."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import torch
from threadpoolctl import threadpool_limits
from transformers import pipeline

from annotate.kinds.mentions.learner import default_encoder
from benchmarks.fine_tuning import Bench, children_seconds
from benchmarks.idrisi import CODES, examples, install, make_parser, splits
from inference.encoder import Encoder
from learning.mentions.tagger import MentionLearner

TARGET, TUNED_TARGET = 5, 20
_TURN = 20  # The two take turns, so that whatever else the machine is doing slows both alike.


def rates(labellers: dict[str, Callable[[str], object]], texts: list[str]) -> dict[str, float]:
    seconds = dict.fromkeys(labellers, 0.0)
    for label in labellers.values():
        label("Floods in Derna")
    for start in range(0, len(texts), _TURN):
        for name, label in labellers.items():
            started = time.process_time()
            for text in texts[start : start + _TURN]:
                label(text)
            seconds[name] += time.process_time() - started
    return {name: len(texts) / spent for name, spent in seconds.items()}


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--posts", type=int, default=600)
    parser.add_argument("--models", type=Path, help="also time the fine-tuned model that benchmarks.fine_tuning kept")
    parser.add_argument("--language", default="en", choices=["en", "ar"], help="the targets are for English")
    chosen = parser.parse_args()
    language, slug = chosen.language, f"all-{chosen.language}"
    torch.set_num_threads(1)
    threadpool_limits(1)
    with tempfile.TemporaryDirectory() as folder:
        installation = install(Path(folder), chosen.encoders)
        posts, output = Path(folder, "posts.jsonl"), Path(folder, "predicted.jsonl")
        posts.write_bytes(
            b"".join(split.test.read_bytes() for split in splits(chosen.data, language, None, Path(folder)))
        )
        texts = [example.question for example in examples(posts)]

        learner = MentionLearner(Encoder(default_encoder(language), installation.home / "encoders"), CODES)
        labellers = {
            "pipeline": pipeline(
                "token-classification", "dslim/bert-base-NER", aggregation_strategy="simple", device="cpu"
            ),
            "crisismark": lambda text: learner.predict(learner.encode(text)),
        }
        projects = {"the predict command": (installation, "speed")}
        if chosen.models:
            bench = Bench(chosen.models, chosen.encoders, language, None, chosen.data)
            bench.trained(slug, bench.splits)
            (encoder,) = (bench.installation.home / "tuned").glob(f"{slug}-*")
            tuned = MentionLearner(Encoder(str(encoder), Path(folder)), CODES)
            labellers["fine-tuned"] = lambda text: tuned.predict(tuned.encode(text))
            projects["the predict command, fine-tuned"] = bench.installation, slug
        found = rates(labellers, Random(0).sample(texts, min(chosen.posts, len(texts))))

        installation.run("create_project", "speed", "--kind", "mentions", "--language", language)
        for name, (where, project) in projects.items():
            before = children_seconds()
            where.run("predict", project, posts, "--output", output)
            found[f"{name}, on {len(texts):,} posts with its start-up"] = len(texts) / (children_seconds() - before)
    for name, rate in found.items():
        print(f"{rate:6.1f} posts per core-second, {rate / found['pipeline']:4.1f} times: {name}")
    targets = {"crisismark": TARGET, "fine-tuned": TUNED_TARGET}
    missed = any(found[name] < least * found["pipeline"] for name, least in targets.items() if name in found)
    sys.exit("Under the target." if missed and language == "en" else None)


if __name__ == "__main__":
    main()
