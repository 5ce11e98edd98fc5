"""Changes a project's label set."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import regex
from django.utils.translation import gettext as _

from annotate.actions.locking import writing
from annotate.actions.projects import configure
from annotate.actions.silver import clear_silver
from annotate.errors import Refused
from annotate.formats.label_sets import preset_of
from annotate.formats.source import Options
from annotate.kinds.base import Kind, Label, Preset
from annotate.kinds.spellings import CODE, COMMAND_KEYS, MAX_CODE, MAX_NAME, find_code, new_label, spelling
from annotate.models import Annotation, Decision, Project, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.posts import uses_label

MAX_LABELS = 100
MAX_DESCRIPTION = 500
BEARINGS = ("strong", "weak", "none")


def set_labels(actor: Actor, project: Project, labels: Sequence[Label]) -> None:
    """Names and keys change freely. A label can be removed only while nothing uses it. A new one may have no code."""
    authorise(actor, project, Role.LEAD)
    kind = project.kind
    least = 1 if kind.types_spans else 2
    if not least <= len(labels) <= MAX_LABELS:
        raise Refused(_("A project has from {least} to {most} labels.").format(least=least, most=MAX_LABELS))
    labels = [_checked(label, kind) for label in (labels if kind.types_spans else _with_codes(labels))]
    # Importers take a label by its code or its name, so neither may stand for two.
    spellings = Counter(word for label in labels for word in {spelling(label["code"]), spelling(label["name"])})
    for word, uses in [*spellings.items(), *Counter(label["key"] for label in labels if label["key"]).items()]:
        if uses > 1:
            raise Refused(_("Two labels share “{word}”. Codes, names and keys must all differ.").format(word=word))
    with writing(project) as locked:
        codes = [label["code"] for label in labels]
        if kind.fixed_labels and codes != locked.codes:
            raise Refused(
                _("A {kind} project's labels can be reworded, but not added or removed.").format(kind=project.kind_name)
            )
        for code in set(locked.codes) - set(codes):
            _check_unused(locked, code)
            clear_silver(locked)
        configure(actor, project, labels=labels)


def adopt(actor: Actor, project: Project, preset: Preset) -> None:
    """Takes a whole label set. A guideline that a lead has written is kept."""
    with writing(project) as locked:
        set_labels(actor, project, preset.labels)
        stock = locked.guideline in ("", *(each.guideline for each in locked.kind.presets.values()))
        configure(actor, project, **preset.options, **({"guideline": preset.guideline} if stock else {}))


def adopt_column(actor: Actor, project: Project, paths: Sequence[Path], options: Options) -> bool:
    """Gives an empty project a column's classes, if it still has the default labels and the column has none of them."""
    kind = project.kind
    if not kind.preset_for or project.item_count or project.labels != list(kind.first_preset.labels):
        return False
    try:
        found = preset_of(paths, project.kind_name, options)
        if any(find_code(label["code"], project.labels) for label in found.labels):
            return False
        adopt(actor, project, found)
    except Refused:  # The import says what is wrong with the file.
        return False
    return True


def _check_unused(project: Project, code: str) -> None:
    used = uses_label("answer", code, project.kind)
    if any(answers.filter(used, item__project=project).exists() for answers in (Annotation.objects, Decision.objects)):
        raise Refused(_("Answers already use {code}, so it cannot be removed. You can rename it.").format(code=code))
    if any(code in sieve.codes for sieve in project.sieves.all()):
        raise Refused(_("Another project's posts are sifted by {code}, so it cannot be removed.").format(code=code))


def _with_codes(labels: Sequence[Label]) -> list[Label]:
    coded = list(labels)
    for place, label in enumerate(labels):
        if not label["code"].strip():
            made = new_label(label["name"], [other for other in coded if other is not label])
            coded[place] = label | {"code": made["code"], "key": label["key"] or made["key"]}
    return coded


def _checked(label: Label, kind: Kind) -> Label:
    code, name, key = label["code"].strip(), label["name"].strip(), label["key"].strip().lower()
    if kind.types_spans:
        code = code.upper()
        if not regex.fullmatch(r"[A-Z][A-Z0-9_]{0,19}", code):
            raise Refused(
                _(
                    "“{code}” cannot be a code. Use up to 20 Latin letters, digits and _, starting with a letter."
                ).format(code=code)
            )
    elif not CODE.fullmatch(code):
        raise Refused(
            _("“{code}” cannot be a code. Use up to {most} Latin letters, digits, _ and -.").format(
                code=code, most=MAX_CODE
            )
        )
    if not 0 < len(name) <= MAX_NAME:
        raise Refused(_("The label {code} needs a name of up to {most} characters.").format(code=code, most=MAX_NAME))
    if key and (not regex.fullmatch(r"[a-z0-9]", key) or key in COMMAND_KEYS):
        raise Refused(
            _("“{key}” cannot be a label's key. Use a digit, or a letter other than {command_keys}.").format(
                key=key, command_keys=", ".join(COMMAND_KEYS)
            )
        )
    checked = Label(code=code, name=name, key=key)
    if description := " ".join(label.get("description", "").split()):
        if len(description) > MAX_DESCRIPTION:
            raise Refused(
                _("The description of {code} is over {most} characters. Put the rest in the guideline.").format(
                    code=code, most=MAX_DESCRIPTION
                )
            )
        checked["description"] = description
    if bearing := label.get("bearing", ""):
        if bearing not in BEARINGS:
            raise Refused(
                _("The bearing of {code} is one of: {bearings}.").format(code=code, bearings=", ".join(BEARINGS))
            )
        checked["bearing"] = bearing
    return checked
