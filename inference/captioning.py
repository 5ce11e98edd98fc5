"""The program behind `Captioner`: a line of JSON in, a line of JSON out, until its input ends."""

import io
import json
import sys
from base64 import b64decode
from collections.abc import Sequence
from contextlib import redirect_stdout

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from inference.programs import last_words
from inference.tuning.course import precision

# A small model rambles, and the classifier reads the first words best.
_MOST_TOKENS = {"cpu": 40, "cuda": 120}


class Describer:
    def __init__(self, source: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self.processor = AutoProcessor.from_pretrained(source, trust_remote_code=False)
        self.processor.tokenizer.padding_side = "left"
        # SmolVLM would enlarge a picture and read it as up to 17 tiles, each as slow as the whole.
        self.processor.image_processor.do_image_splitting = False
        dtype = precision(self._device) or torch.float32
        model = AutoModelForImageTextToText.from_pretrained(source, dtype=dtype, trust_remote_code=False)
        self._model = model.to(self._device).eval()

    @torch.inference_mode()
    def describe(self, pictures: Sequence[Image.Image], prompt: str) -> list[str]:
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        question = self.processor.apply_chat_template([turn], add_generation_prompt=True)
        inputs = self.processor(
            text=[question] * len(pictures), images=[[each] for each in pictures], padding=True, return_tensors="pt"
        ).to(self._device, self._model.dtype)
        tokens = self._model.generate(**inputs, max_new_tokens=_MOST_TOKENS[self._device], do_sample=False)
        replies = self.processor.batch_decode(tokens[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        return [" ".join(reply.replace("\0", "").split()) for reply in replies]


def main(source: str) -> None:
    replies = sys.stdout
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # A core is left for annotators.
    with last_words(), redirect_stdout(sys.stderr):
        describer = Describer(source)
        for request in map(json.loads, sys.stdin):
            pictures = [Image.open(io.BytesIO(b64decode(each))) for each in request["pictures"]]
            print(json.dumps(describer.describe(pictures, request["prompt"])), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
