"""How well a name matches a reading of the text, from 0 to 1."""

from functools import lru_cache

from rapidfuzz.distance import OSA, Indel

from annotate.queries.gazetteer.index import Hit
from annotate.queries.gazetteer.readings import Reading, name_key
from annotate.queries.gazetteer.spelling import Form, sound_of, voice_of
from learning.links.place import FINE_TYPES

_FORMS = {Form.MAIN: 1, Form.OTHER: 0.94, Form.BARE: 0.92, Form.CODE: 0.88, Form.TAIL: 0.76, Form.SPELLING: 0.94}


def likeness(reading: Reading, hit: Hit, *, typing: bool) -> float:
    if hit.key == reading.key:
        resemblance = 1.0
    elif hit.form == Form.CODE:
        return 0
    else:
        resemblance = max(_as_start(reading.key, hit.key, typing), _as_misspelling(reading.key, hit.key))
    weight = _FORMS[Form(hit.form)]
    if hit.form == Form.CODE and hit.type == "CITY":
        weight *= 0.92  # Most are airports' codes, which posts seldom use.
    if hit.type in reading.types:
        weight = max(weight, 0.98) if hit.form == Form.BARE else weight
    elif reading.types:
        # A county is mostly around the town of its name. Houston Street is nowhere near Houston.
        weight *= 0.65 if (reading.types <= FINE_TYPES) != (hit.type in FINE_TYPES) else 0.85
    return reading.weight * weight * resemblance


def likeness_by_name(reading: Reading, name: str) -> float:
    """For a place that one sound word found: the rest of its name may be in the text too, misspelt."""
    return 0.97 * _as_misspelling(reading.key, name_key(name))


def _as_start(written: str, name: str, typing: bool) -> float:
    share = len(written) / len(name)
    if name.startswith(written):
        return 0.75 + 0.17 * share if typing else 0.4 + 0.45 * share
    if typing and len(written) > 4 and OSA.distance(written, name[: len(written)], score_cutoff=1) == 1:
        return 0.55 + 0.15 * share
    return 0


@lru_cache(maxsize=4096)  # Namesakes come in runs.
def _as_misspelling(written: str, name: str) -> float:
    same_script = written.isascii() == name.isascii()
    spelt = OSA.normalized_similarity(written, name) if same_script else 0
    if sound_of(written) != sound_of(name):
        return 0.92 * spelt if spelt >= 0.7 else 0
    spoken = Indel.normalized_similarity(voice_of(written), voice_of(name))
    return max(0.95 * spelt, 0.2 + 0.6 * spoken if same_script else 0.3 + 0.5 * spoken)
