"""The thesis's BERT_LMD: a transformer that judges a post beside a candidate's address."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import softmax
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from learning.links.matches import Places
from learning.links.mention import Candidate, Mention, Suggestion
from learning.links.place import Place, right_place, same_place
from learning.links.ranker import confidence_in

_LONGEST = 128  # Tokens in a pair.
_BATCH = 16
_RIVALS = 8
_REPEATS = 3  # Of one link in an event. A few names are half of all mentions.


class Pair(NamedTuple):
    mention: Mention
    address: str
    right: bool


def training_pairs(links: Iterable[tuple[Mention, Place]], places: Places, seed: int = 0) -> list[Pair]:
    """Each link, and one wrong place that a search for its mention finds, as in the thesis.

    The wrong place is from the right one's source where it can be, or the model would learn how sources word addresses.
    """
    dice, pairs, seen = random.Random(seed), [], Counter[tuple[str, str, str]]()
    search = cache(places.matches)
    for mention, gold in links:
        seen[key := (mention.event, places.name_key(mention.text), gold["id"])] += 1
        if seen[key] > _REPEATS:
            continue
        found = [match.place for match in search(mention.text, (), _RIVALS)]
        wrong = [one for one in found if not same_place(one, gold) and not right_place(one, gold, mention.type)]
        if wrong:
            rival = dice.choice([one for one in wrong if one["source"] == gold["source"]] or wrong)
            pairs += [Pair(mention, gold["address"], right=True), Pair(mention, rival["address"], right=False)]
    return pairs


class Reranker:
    def __init__(self, source: str, seed: int = 0) -> None:
        """`source` is a hub name, or a folder such as `save` writes."""
        torch.manual_seed(seed)
        self._seed = seed
        self._tokenizer = AutoTokenizer.from_pretrained(source)
        self._model = AutoModelForSequenceClassification.from_pretrained(source, num_labels=1, dtype=torch.float32)
        self._model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        # The head of a queue is reranked after every answer, mostly with the same candidates.
        self._judged = lru_cache(maxsize=2000)(self._judge)

    def fit(self, pairs: Sequence[Pair], epochs: int = 1, rate: float = 1e-4) -> None:
        # The embeddings are most of a small model, and a few thousand pairs would only bend them.
        self._model.get_input_embeddings().requires_grad_(False)
        dice, batches = random.Random(self._seed), []
        for _ in range(epochs):
            order = dice.sample(pairs, len(pairs))
            batches += [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
        optimiser = torch.optim.AdamW([weight for weight in self._model.parameters() if weight.requires_grad], rate)
        schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
        self._model.train()
        for batch in batches:
            logits = self._logits([pair.mention for pair in batch], [pair.address for pair in batch])
            wanted = torch.tensor([float(pair.right) for pair in batch], device=logits.device)
            torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted).backward()
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        self._model.eval()
        self._judged.cache_clear()

    def scores(self, mention: Mention, suggestion: Suggestion) -> list[float]:
        """The log-odds of each candidate."""
        addresses = [candidate.place["address"] for candidate in suggestion.candidates]
        judged = self._judged(mention, tuple(sorted(addresses))) if addresses else {}
        return [judged[address] for address in addresses]

    def rerank(self, mention: Mention, suggestion: Suggestion, share: float = 0.5) -> Suggestion:
        return blend(mention, suggestion, self.scores(mention, suggestion), share)

    def save(self, folder: Path) -> None:
        """As safetensors, so loading runs no code."""
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def _judge(self, mention: Mention, addresses: tuple[str, ...]) -> dict[str, float]:
        with torch.inference_mode():
            return dict(zip(addresses, self._logits([mention] * len(addresses), addresses).tolist(), strict=True))

    def _logits(self, mentions: Sequence[Mention], addresses: Sequence[str]) -> Any:
        # The mention comes first: a post may have several, and a long one is cut at its end.
        posts = [f"{mention.text}: {mention.post}" for mention in mentions]
        tokens = self._tokenizer(
            posts, list(addresses), padding=True, truncation=True, max_length=_LONGEST, return_tensors="pt"
        )
        return self._model(**tokens.to(self._model.device)).logits[:, 0]


def blend(mention: Mention, suggestion: Suggestion, scores: Sequence[float], share: float) -> Suggestion:
    """Shares the candidates' probability out again. At a `share` of 1 the ranker has no say in their order."""
    if not suggestion.candidates:
        return suggestion
    before = np.array([candidate.probability for candidate in suggestion.candidates])
    after = before.sum() * softmax((1 - share) * np.log(before + 1e-12) + share * np.array(scores))
    places = [candidate.place for candidate in suggestion.candidates]
    ranked = sorted(map(Candidate, places, after.tolist()), key=lambda candidate: -candidate.probability)
    return Suggestion(ranked, confidence_in(ranked, mention), suggestion.abstains)
