"""Turn a Hugging Face encoder into the folder that `inference.encoder` runs.

This runs as a program of its own (`python -m inference.export SOURCE FOLDER`), so the memory that
torch and the float weights need goes back to the system as soon as the export ends.
"""

import gc
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification

from inference.pretrained import load_hints, load_tokenizer, tags_of, window_of
from inference.programs import last_words
from inference.store import DESCRIPTION, EMBEDDINGS, FLOAT_GRAPH, GRAPH, HINT_ROWS, TOKENIZER


class _Layers(torch.nn.Module):
    """One unpadded sequence in; a middle layer, the last layer and any tag scores out."""

    def __init__(self, model: Any, *, tags: bool) -> None:
        super().__init__()
        self.model = model
        self.tags = tags

    def forward(self, embeddings: torch.Tensor) -> tuple[torch.Tensor, ...]:
        output = self.model(inputs_embeds=embeddings, output_hidden_states=True)
        layers = output.hidden_states
        # A tagger's last layer has forgotten most of what its own tags did not need.
        vectors = torch.cat([layers[len(layers) // 2], layers[-1]], dim=-1)
        return (vectors, output.logits) if self.tags else (vectors,)


def export(source: str, folder: Path) -> None:
    """Write the int8 and float graphs, embedding table, tokenizer and description of `source`."""
    description = _trace(source, folder / FLOAT_GRAPH, folder)
    gc.collect()
    quantize_dynamic(
        folder / FLOAT_GRAPH,
        folder / GRAPH,
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Full-range weights overflow on x86 processors without VNNI.
        reduce_range=True,
    )
    (folder / DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")


def _trace(source: str, graph: Path, folder: Path) -> dict[str, Any]:
    config = AutoConfig.from_pretrained(source)
    tags = tags_of(config)
    loader: Any = AutoModelForTokenClassification if tags else AutoModel
    model = loader.from_pretrained(source, attn_implementation="eager", dtype=torch.float32).eval()

    tokenizer = load_tokenizer(source)
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    window = window_of(tokenizer, config)
    del tokenizer

    # The table stays out of the graph and is mapped from disk: it is most of a multilingual
    # model, and one event touches few of its rows.
    table = model.get_input_embeddings().weight.detach()
    np.save(folder / EMBEDDINGS, table.to(torch.float16).numpy())
    if (hints := load_hints(source)) is not None:
        np.save(folder / HINT_ROWS, hints.numpy())

    outputs = ["vectors", "scores"] if tags else ["vectors"]
    with torch.no_grad():
        torch.onnx.export(
            _Layers(model, tags=bool(tags)).eval(),
            (table[None, :8].clone(),),
            str(graph),
            input_names=["embeddings"],
            output_names=outputs,
            dynamic_axes={name: {1: "tokens"} for name in ["embeddings", *outputs]},
            opset_version=17,
            dynamo=False,
        )
    return {"source": source, "window": window, "width": 2 * config.hidden_size, "tags": tags}


if __name__ == "__main__":
    torch.set_num_threads(1)
    with last_words():
        export(sys.argv[1], Path(sys.argv[2]))
        Path(sys.argv[2], FLOAT_GRAPH).unlink()
