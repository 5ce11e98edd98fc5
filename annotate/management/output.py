"""Where a command that writes a file says what it did."""

from pathlib import Path

from django.core.management import BaseCommand
from django.core.management.base import OutputWrapper


def beside(output: Path | None, command: BaseCommand) -> OutputWrapper:
    """Standard output, unless the file is a device or a pipe, which may be that very stream."""
    streamed = output is not None and (output.parent == Path("/dev") or output.is_fifo())
    return command.stderr if streamed else command.stdout
