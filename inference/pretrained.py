"""Reads a Hugging Face model's parts, from a hub name or a folder."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer

from inference.store import HINTS

# Attention is quadratic in length, and posts rarely need more context than this.
LONGEST_WINDOW = 256


def load_tokenizer(source: str) -> Any:
    # Words are tokenised one by one, and a byte-level tokenizer must still see the space before each.
    return AutoTokenizer.from_pretrained(source, add_prefix_space=True, trust_remote_code=False)


def window_of(tokenizer: Any, config: Any) -> int:
    # RoBERTa-like models spend two of their positions on padding.
    positions = getattr(config, "max_position_embeddings", LONGEST_WINDOW + 2) - 2
    return int(min(LONGEST_WINDOW, tokenizer.model_max_length, positions))


def load_hints(source: str) -> torch.Tensor | None:
    """What each hint adds to a word's embeddings. Only a tagger that was fine-tuned here has these."""
    path = Path(source, HINTS)
    return load_file(path)["hints"].float() if path.is_file() else None


def tags_of(config: Any) -> list[str]:
    """None unless the model is a token classifier."""
    is_tagger = any(name.endswith("ForTokenClassification") for name in config.architectures or [])
    return [config.id2label[index] for index in range(config.num_labels)] if is_tagger else []
