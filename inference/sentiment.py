"""Asks a sentiment model, in a process of its own, how positive some posts are."""

import json
import re
import subprocess
import tempfile
from collections.abc import Generator, Sequence

from inference.programs import cause_of, environment, program

_NO_FEELING = re.compile(r"https?://[!-~]+|@\w+")
_LONGEST = 2000  # Characters: more than any model's window holds.


class SentimentError(Exception):
    """The model could not be downloaded, read or run."""


def poles_of(labels: Sequence[str]) -> tuple[list[int], list[int]]:
    """Which of a model's classes are positive, and which negative. A neutral one is neither."""

    def among(pattern: str) -> list[int]:
        return [index for index, label in enumerate(labels) if re.search(pattern, label, re.IGNORECASE)]

    positive, negative = among(r"\bpos(itive)?\b|^[45] stars"), among(r"\bneg(ative)?\b|^[12] star")
    if not positive or not negative:
        raise ValueError(f"Its classes must be named positive and negative, or 1 to 5 stars, not {', '.join(labels)}.")
    return positive, negative


def positivity(source: str, texts: Sequence[str]) -> Generator[float, None, None]:
    """For each text in turn, the chance that it is positive rather than negative. Closing this ends the process."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+", errors="replace") as errors:
        json.dump([_NO_FEELING.sub(" ", text[:_LONGEST]) for text in texts], given)
        given.seek(0)
        command = program("inference.sentiment_model", source)
        with subprocess.Popen(command, env=environment(), stdin=given, stdout=subprocess.PIPE, stderr=errors) as child:
            try:
                yield from map(float, child.stdout or ())
                child.wait()
            finally:
                child.kill()
        if child.returncode:
            errors.seek(0)
            cause = cause_of(child.returncode, errors.read())
            raise SentimentError(f"The sentiment model {source} is unavailable. {cause}")
