"""The model that is fine-tuned, and its losses."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoConfig, AutoModelForTokenClassification

from inference.pieces import Cutter
from inference.pretrained import load_hints, load_tokenizer, tags_of, window_of
from inference.store import HINTS
from inference.tuning.batches import Row
from inference.tuning.plan import Plan
from learning.lessons import EDGES, FIRST, HINT_BITS, OUTSIDE, Objective

_UNHINTED = 0.05  # Of posts, so that the model also works in programs that give no hints.
_DOUBT = 0.5  # At 0 the loss is plain cross-entropy, and at 1 it is the error itself.
# The stage by which it has grown to that. A model that doubts from the start gives up on whatever is rare.
_DOUBTING_FROM = 0.8
_LEAST_DOUBT = 0.01
_HIDDEN = 0.1  # Of words. A model that cannot always see a name learns to read its context.
_MASKED = 0.15  # Of tokens in pre-training, as for BERT.
_TYPE_WEIGHT = 0.5  # Against the edges, which cost an annotator more to put right.


class Student(torch.nn.Module):
    """A token classifier. For a whole text its logits are averaged, as `Encoder.embed` does."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.objective, self.tags = plan.objective, list(plan.tags)
        config = AutoConfig.from_pretrained(plan.base, trust_remote_code=False)
        self.share_kept = 1.0  # Of the base's layers.
        if plan.layers and plan.layers < config.num_hidden_layers:
            self.share_kept, config.num_hidden_layers = plan.layers / config.num_hidden_layers, plan.layers
        self.model = _classifier(plan.base, config, self.tags)
        self.tokenizer = load_tokenizer(plan.base)
        backend = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        self.cutter = Cutter(backend, window_of(self.tokenizer, self.model.config))
        # The table is most of a small model, and the rows of unseen words would be left behind by the rest.
        table = self.model.get_input_embeddings().requires_grad_(False)
        hints = load_hints(plan.base)
        self._beginner = hints is None
        self.hints = torch.nn.Parameter(torch.zeros(HINT_BITS, table.embedding_dim) if hints is None else hints)
        self.guesser = torch.nn.Linear(self.model.config.hidden_size, table.embedding_dim)
        self._mask = self.tokenizer.mask_token_id or self.tokenizer.unk_token_id or 0

    def loss(self, rows: Sequence[Row], stage: float) -> torch.Tensor:
        """Summed over the rows, so that a batch can be taken in parts. The stage runs from 0 to 1 over a course."""
        ids, present = self._padded([row.ids for row in rows]), self._flags(rows, [range(len(r.ids)) for r in rows])
        embed = self.model.get_input_embeddings()
        if self.objective != Objective.SPANS:
            logits = self.model(inputs_embeds=embed(ids), attention_mask=present).logits.float()
            return self._text_loss(logits, rows)
        words = self._padded([row.words for row in rows], -1)
        hidden = self._chance(_HIDDEN, len(rows), int(words.max()) + 2).gather(1, words + 1) & (words >= 0)
        embeddings = embed(ids.masked_fill(hidden, self._mask)) + self._hinted(rows)
        logits = self.model(inputs_embeds=embeddings, attention_mask=present).logits.float()
        doubt = max(_LEAST_DOUBT, _DOUBT * min(1, stage / _DOUBTING_FROM)) if self._beginner else _DOUBT
        return self._span_loss(logits[self._flags(rows, [row.firsts for row in rows])], rows, doubt)

    def masked_loss(self, rows: Sequence[Row], vocabulary: torch.Tensor) -> torch.Tensor:
        """For guessing hidden tokens among the sorted `vocabulary`. Few encoders come with a head for that."""
        ids, present = self._padded([row.ids for row in rows]), self._flags(rows, [range(len(r.ids)) for r in rows])
        masked = self._flags(rows, [row.judged for row in rows]) & self._chance(_MASKED, *ids.shape)
        embed = self.model.get_input_embeddings()
        shown = embed(ids.masked_fill(masked, self._mask))
        states = self.model.base_model(inputs_embeds=shown, attention_mask=present).last_hidden_state
        logits = self.guesser(states[masked]) @ embed(vocabulary).T
        return functional.cross_entropy(logits.float(), torch.searchsorted(vocabulary, ids[masked]), reduction="sum")

    def save(self, folder: Path) -> None:
        """As safetensors, so that loading runs no code, and at half the size."""
        self.model.to("cpu", torch.float16).save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        if self.objective == Objective.SPANS:
            save_file({"hints": self.hints.detach().cpu()}, folder / HINTS)

    def _hinted(self, rows: Sequence[Row]) -> torch.Tensor:
        hints = self._padded([[row.lesson.hints[word] if word >= 0 else 0 for word in row.words] for row in rows])
        hints = hints.masked_fill(self._chance(_UNHINTED, len(rows), 1), 0)
        bits = hints[..., None] >> torch.arange(HINT_BITS, device=hints.device) & 1
        return bits.float() @ self.hints

    def _span_loss(self, logits: torch.Tensor, rows: Sequence[Row], doubt: float) -> torch.Tensor:
        wanted = [row.lesson.tags[row.words[first]] for row in rows for first in row.firsts]
        logs = logits.log_softmax(-1)
        edges = logs.new_tensor([EDGES.index(tag[0]) for tag in self.tags])
        wanted_edges = logs.new_tensor([EDGES.index(tag[0]) for tag in wanted])
        right_edge = logs.masked_fill(edges != wanted_edges[:, None], -torch.inf).logsumexp(-1)
        exact = torch.tensor([self.tags.index(tag) if tag in self.tags else -1 for tag in wanted], device=logs.device)
        right_type = (logs.gather(1, exact.long().clamp(min=0)[:, None])[:, 0] - right_edge) * (exact >= 0)
        # Generalised cross-entropy, which gives up on a label that all the others contradict.
        edge_loss = -torch.expm1(doubt * right_edge) / doubt
        # Each post counts alike, or long lists of places would outweigh the usual post with one.
        weights = logs.new_tensor([weight for row in rows for weight in [_weight(row)] * len(row.firsts)])
        return (weights * (edge_loss - _TYPE_WEIGHT * right_type)).sum()

    def _text_loss(self, logits: torch.Tensor, rows: Sequence[Row]) -> torch.Tensor:
        judged = self._flags(rows, [row.judged for row in rows])[..., None]
        pooled = (logits * judged).sum(1) / judged.sum(1)
        wanted = pooled.new_tensor([row.lesson.values for row in rows])
        if self.objective == Objective.ONE_OF:
            return functional.cross_entropy(pooled, wanted, reduction="sum")
        return functional.binary_cross_entropy_with_logits(pooled, wanted, reduction="sum")

    def _padded(self, lists: Sequence[list[int]], filler: int = 0) -> torch.Tensor:
        longest = max(map(len, lists))
        return torch.tensor([each + [filler] * (longest - len(each)) for each in lists], device=self.hints.device)

    def _flags(self, rows: Sequence[Row], positions: Sequence[Sequence[int]]) -> torch.Tensor:
        flags = torch.zeros(len(rows), max(len(row.ids) for row in rows), dtype=torch.bool)
        for line, chosen in zip(flags, positions, strict=True):
            line[list(chosen)] = True
        return flags.to(self.hints.device)

    def _chance(self, probability: float, *shape: int) -> torch.Tensor:
        return torch.rand(shape, device=self.hints.device) < probability


def _weight(row: Row) -> float:
    return float(max(1, sum(tag[0] == FIRST for tag in row.lesson.tags)) ** -0.5)


def _classifier(base: str, config: Any, tags: list[str]) -> Any:
    """With the rows that the base has for any of these tags, so that a new label loses nothing."""
    known = tags_of(config)
    # On posts this short, the plain attention is the faster one to train.
    model = AutoModelForTokenClassification.from_pretrained(
        base, config=config, dtype=torch.float32, attn_implementation="eager", trust_remote_code=False
    )
    old, new = model.classifier, torch.nn.Linear(model.classifier.in_features, len(tags))
    with torch.no_grad():
        new.weight.normal_(std=0.02)
        new.bias.copy_(torch.tensor([3.0 * (tag == OUTSIDE) for tag in tags]))
        for row, tag in enumerate(tags):
            if tag in known:
                new.weight[row], new.bias[row] = old.weight[known.index(tag)], old.bias[known.index(tag)]
    model.classifier, model.num_labels = new, len(tags)
    model.config.id2label = dict(enumerate(tags))
    model.config.label2id = {tag: row for row, tag in enumerate(tags)}
    return model
