"""A clip, encoded anew as WebM. Browsers play that, and no position, data track or tag of the original survives."""

import io
from fractions import Fraction
from typing import IO

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from django.utils.text import format_lazy
from PIL import Image

from annotate.errors import Refused
from annotate.formats.media.keyframes import Keyframes
from annotate.formats.media.reading import MAX_CLIP_PIXELS, MAX_SECONDS, UNREADABLE, Clean
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

# FFmpeg also reads playlists, which name other files and addresses for it to open.
_READING = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,gif",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_CLIP_PIXELS),
}
_WRITING = {"deadline": "realtime", "cpu-used": "8", "crf": "34", "b": "1M", "g": "60"}
_SHOWN = 640
_TICK = Fraction(1, 1000)
_SHORTEST_GAP = 30  # Ticks between frames that are kept.
_MOST_FRAMES = 240 * MAX_SECONDS
# An encoder may leave ten seconds between its own keyframes, or make every frame one.
_LOOK_EVERY, _LOOK_AT_MOST_EVERY = 500, 200
_TOO_LONG = format_lazy(gettext_lazy("It is longer than {most} minutes."), most=MAX_SECONDS // 60)


def clean_clip(file: IO[bytes]) -> Clean:
    file.seek(0)
    written = io.BytesIO()
    try:
        with (
            av.open(file, "r", options=_READING, metadata_errors="ignore") as source,
            av.open(written, "w", "webm", options={"fflags": "+bitexact"}) as target,
        ):
            copy = _Copy(source, target)
            copy.run()
    except (av.FFmpegError, ValueError, OSError):
        raise Refused(UNREADABLE) from None
    stills, scenes = copy.keyframes.chosen()
    return Clean(written.getvalue(), *copy.size, stills, copy.seconds, scenes)


class _Copy:
    def __init__(self, source: InputContainer, target: OutputContainer) -> None:
        self._source, self._target = source, target
        if not source.streams.video or source.streams.video[0].codec_context is None:
            raise Refused(UNREADABLE)
        self._film = source.streams.video[0]
        if (source.duration or 0) > MAX_SECONDS * av.time_base:
            raise Refused(_TOO_LONG)
        if self._film.width * self._film.height > MAX_CLIP_PIXELS:
            raise Refused(_("It is a video sharper than 4K."))
        self._film.codec_context.options = {"max_pixels": _READING["max_pixels"]}
        self._start = (source.start_time or 0) / av.time_base
        self._sounds = [stream for stream in source.streams.audio if stream.codec_context][:1]
        self._video = target.add_stream("libvpx-vp9", rate=30, options=_WRITING)
        self._video.codec_context.time_base = _TICK
        self._audio = target.add_stream("libopus", rate=48000, layout="mono") if self._sounds else None
        self._kept = self._looked = -_LOOK_EVERY
        self._frames = self._samples = 0
        self.keyframes = Keyframes()
        self.size = (0, 0)
        self.seconds = 0.0

    def run(self) -> None:
        for frame in self._source.decode(self._film, *self._sounds):
            if isinstance(frame, av.VideoFrame):
                self._take_picture(frame)
            elif isinstance(frame, av.AudioFrame) and self._frames:  # The first picture gives the file its size.
                self._take_sound(frame)
        if not self._frames:
            raise Refused(UNREADABLE)
        self._target.mux(self._video.encode())
        if self._audio:
            self._target.mux(self._audio.encode())

    def _take_picture(self, frame: av.VideoFrame) -> None:
        period = float(frame.duration * (frame.time_base or 0) or 1 / (self._film.guessed_rate or 30))
        second = self._frames * period if frame.pts is None else max(0, frame.time - self._start)
        self._frames += 1
        if second > MAX_SECONDS or self._frames > _MOST_FRAMES:
            raise Refused(_TOO_LONG)
        self.seconds = max(self.seconds, round(second + period, 2))
        tick = round(second / _TICK)
        if tick - self._kept < _SHORTEST_GAP:
            return
        small = self._upright(frame)
        if tick - self._looked >= (_LOOK_AT_MOST_EVERY if frame.key_frame else _LOOK_EVERY):
            self.keyframes.offer(second, Image.fromarray(small))
            self._looked = tick
        # A frame made from bare pixels carries none of the original's side data.
        bare = av.VideoFrame.from_ndarray(small, "rgb24")
        bare.pts, bare.time_base = tick, _TICK
        self._kept = tick
        self._target.mux(self._video.encode(bare))

    def _upright(self, frame: av.VideoFrame) -> np.ndarray:
        """A phone stores its pictures sideways, with a tag that says so."""
        turns = round(frame.rotation / 90)
        order = -1 if turns % 2 else 1
        if self.size == (0, 0):
            sides = (frame.width * float(self._film.sample_aspect_ratio or 1), frame.height)[::order]
            scale = min(1, _SHOWN / max(sides))
            width, height = (max(2, 2 * round(side * scale / 2)) for side in sides)
            self._video.width, self._video.height = self.size = width, height
        width, height = self.size[::order]
        return np.ascontiguousarray(np.rot90(frame.to_ndarray(width=width, height=height, format="rgb24"), turns))

    def _take_sound(self, frame: av.AudioFrame) -> None:
        assert self._audio
        if not self._samples and frame.time is not None:
            self._samples = max(0, round((frame.time - self._start) * frame.sample_rate))
        frame.pts, frame.time_base = self._samples, Fraction(1, frame.sample_rate)
        self._samples += frame.samples
        if self._samples > (MAX_SECONDS + 1) * frame.sample_rate:
            raise Refused(_TOO_LONG)
        self._target.mux(self._audio.encode(frame))
