"""Categories as a file's cells: read however people and other corpora write them, and written one way."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotate.errors import Refused
from annotate.kinds.base import Answer, Label, Preset
from annotate.kinds.categories.presets import PRESETS
from annotate.kinds.spellings import code_of, find_code, is_blank, new_label
from annotate.wording import gettext as _

# Ours and doccano's, CrisisMMD's and most files', IDRISI's two, HumAID's, and CrisisLex's.
LABEL_COLUMNS = ("labels", "label", "humAID_class", "info_class", "class_label", "Informativeness")
# An empty list alone is how other tools write a post that nobody has labelled.
NONE_APPLIES = "no_label_applies"

# Only where one corpus's class lies wholly inside another's.
_ALIASES = {
    "Related and informative": ("informative", "on-topic"),
    "Related - but not informative": ("not_informative", "on-topic"),
    "Not related": ("not_informative", "off-topic"),
}
_BETWEEN_LABELS = re.compile("[,;|\n，；、،]")
_QUOTED_LIST = re.compile(r"""\s*\[\s*["'].*["']\s*\]\s*""", re.DOTALL)
_QUOTED = re.compile(r"""(["'])(.*?)\1""")
_MOST_SPELLINGS = 300
_AROUND_LABEL = " \t\r[]'\""


def from_cell(value: object, fields: Mapping[str, Any], labels: Sequence[Label], *, multiple: bool) -> Answer | None:
    found = {_code(each, labels) for each in _written(value, labels)}
    codes = [label["code"] for label in labels if label["code"] in found]
    if len(codes) > 1 and not multiple:
        raise Refused(
            _(
                "It has {count} labels, and a post takes one in this project. "
                "To keep them, allow several in Settings (multiple=true) and import the file again."
            ).format(count=len(codes))
        )
    if codes or (multiple and str(fields.get(NONE_APPLIES)).lower() == "true"):
        return {"labels": codes}
    return None


def cells(answer: Answer | None, *, multiple: bool) -> dict[str, Any]:
    codes = answer["labels"] if answer else None
    return {"labels": codes} | ({NONE_APPLIES: codes == []} if multiple else {})


def preset_for(values: Iterable[object]) -> Preset:
    """The labels that these cells use. Those that the nearest preset has are as it describes them."""
    rows = [[each for each in _written(value, ()) if not is_blank(each)] for value in values]
    names = list(dict.fromkeys(str(each) for row in rows for each in row))
    if len(names) > _MOST_SPELLINGS:
        raise Refused(
            _("Its label column has {count:,} different values, which is too many for labels.").format(count=len(names))
        )
    nearest = max(PRESETS.values(), key=lambda one: sum(bool(find_code(name, one.labels, _ALIASES)) for name in names))
    used = {find_code(name, nearest.labels, _ALIASES) for name in names}
    labels = [label for label in nearest.labels if label["code"] in used]
    for name in sorted(names):
        if not find_code(name, labels, _ALIASES):
            labels.append(new_label(name, labels))
    return Preset(labels, "" if None in used else nearest.guideline, {"multiple": any(len(row) > 1 for row in rows)})


def _written(value: object, labels: Sequence[Label]) -> list[object]:
    """The labels in a cell, which may be a list, or one that is written out as `a, b` or `['a', 'b']`."""
    if isinstance(value, list):
        return value
    if not isinstance(value, str) or find_code(value, labels):  # A label's name may hold a comma.
        return [value]
    if quoted := _QUOTED_LIST.fullmatch(value) and _QUOTED.findall(value):
        return [word for __, word in quoted]
    return [label for piece in _BETWEEN_LABELS.split(value) if (label := piece.strip(_AROUND_LABEL))]


def _code(written: object, labels: Sequence[Label]) -> str | None:
    try:
        return code_of(written, labels, _ALIASES)
    except Refused as refusal:
        owners = [name for name, preset in PRESETS.items() if find_code(written, preset.labels, _ALIASES)]
        if owners:
            raise Refused(
                _(
                    "“{written}” is a label of the preset {preset}, and not of this project. "
                    "To take that preset, use set_labels --preset {preset}."
                ).format(written=written, preset=owners[0])
            ) from None
        raise Refused(
            _("{refusal} Add it in Settings → Labels, or use set_labels --from.").format(refusal=refusal)
        ) from None
