"""Scores texts with a Hugging Face sentiment classifier: `python -m inference.sentiment_model SOURCE`.

It reads a JSON list of texts, and prints for each the chance that it is positive rather than negative.
"""

import json
import sys
from collections.abc import Iterator, Sequence

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from inference.pretrained import window_of
from inference.programs import last_words
from inference.sentiment import poles_of

_BATCH = 8
_CHUNK = 128  # Sorted by length, so that a batch is little padded.


def chances(source: str, texts: Sequence[str]) -> Iterator[float]:
    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    positive, negative = poles_of([config.id2label[index] for index in range(config.num_labels)])
    tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    model = AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32).eval()
    window = window_of(tokenizer, config)
    for start in range(0, len(texts), _CHUNK):
        chunk = texts[start : start + _CHUNK]
        distinct = sorted(dict.fromkeys(chunk), key=len)
        found: dict[str, float] = {}
        for at in range(0, len(distinct), _BATCH):
            batch = distinct[at : at + _BATCH]
            given = tokenizer(batch, padding=True, truncation=True, max_length=window, return_tensors="pt")
            with torch.inference_mode():
                scores = model(**given).logits
            odds = scores[:, positive].logsumexp(1) - scores[:, negative].logsumexp(1)
            found.update(zip(batch, odds.sigmoid().tolist(), strict=True))
        yield from (found[text] for text in chunk)


if __name__ == "__main__":
    torch.set_num_threads(1)
    with last_words():
        for chance in chances(sys.argv[1], json.load(sys.stdin)):
            print(chance, flush=True)
