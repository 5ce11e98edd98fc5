from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from inference.encoder import Encoder
from inference.store import EncoderUnavailableError


def test_a_local_folder_is_exported_once_and_encodes_as_torch_does(tmp_path):
    words = ["floods", "in", "derna", "today"]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    tokenizer = BertTokenizer(vocab={token: number for number, token in enumerate(vocabulary)})
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    model = BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=16, **sizes)).eval()
    source, store = tmp_path / "model", tmp_path / "store"
    model.save_pretrained(source)
    tokenizer.save_pretrained(source)

    with ThreadPoolExecutor() as threads:
        first, second = threads.map(lambda _: Encoder(str(source), store), range(2))

    assert [path.name for path in store.iterdir() if path.is_dir()] == [first.identity] == [second.identity]
    expected = model(**tokenizer(" ".join(words), return_tensors="pt")).last_hidden_state[0, 1:-1]
    np.testing.assert_allclose(first.encode(words)[0][:, 32:], expected.detach().numpy(), atol=0.05)
    assert np.any(first.encode(words * 20)[0], axis=1).all()


def test_a_folder_that_holds_no_model_is_refused_and_leaves_no_export(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(EncoderUnavailableError, match=r"The model .*empty is unavailable\. \w+Error"):
        Encoder(str(tmp_path / "empty"), tmp_path / "store")
    assert not [path for path in (tmp_path / "store").iterdir() if path.is_dir()]
