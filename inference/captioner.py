"""Asks a vision-language model about pictures. The model runs in a program of its own, `inference.captioning`."""

import json
import subprocess
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from inference.programs import cause_of, environment, program


class CaptionerError(Exception):
    """The model could not be loaded, or it stopped."""


class Captioner:
    """It starts at the first question, and holds the model in memory until it is closed."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._process: subprocess.Popen[str] | None = None

    def describe(self, pictures: Sequence[bytes], prompt: str) -> list[str]:
        """The model's reply about each JPEG."""
        if self._process is None:
            self._errors = TemporaryFile("w+", errors="replace")  # noqa: SIM115  (it lasts as long as the program)
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            command = program("inference.captioning", self.source)
            self._process = subprocess.Popen(command, env=environment(), stderr=self._errors, text=True, **pipes)  # type: ignore[call-overload]
        process = self._process
        assert process and process.stdin and process.stdout
        request = {"prompt": prompt, "pictures": [b64encode(picture).decode() for picture in pictures]}
        try:
            with suppress(BrokenPipeError):
                print(json.dumps(request), file=process.stdin, flush=True)
            if reply := process.stdout.readline():
                return json.loads(reply)
            status = process.wait()
            self._errors.seek(0)
            raise CaptionerError(f"The captioning model {self.source} failed. {cause_of(status, self._errors.read())}")
        except BaseException:
            self.close()  # Its next reply would be taken for the answer to another question.
            raise

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._errors, self._process:
                self._process.kill()
            self._process = None
