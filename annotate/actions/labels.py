"""Changes a project's label set."""

from collections import Counter
from collections.abc import Sequence

import regex

from annotate.actions.locking import writing
from annotate.actions.projects import configure
from annotate.errors import Refused
from annotate.kinds.base import Label
from annotate.models import Annotation, Decision, Project, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.posts import uses_label

MAX_LABELS = 100
COMMAND_KEYS = "bfgsuxz"  # Taken by the editors.


def set_labels(actor: Actor, project: Project, labels: Sequence[Label]) -> None:
    """Names and keys change freely. A label can be removed only while no answer or decision has it."""
    authorise(actor, project, Role.LEAD)
    labels = [_checked(label) for label in labels]
    if not 0 < len(labels) <= MAX_LABELS:
        raise Refused(f"A project has from 1 to {MAX_LABELS} labels.")
    # Importers take a label by its code or its name, so neither may stand for two.
    spellings = Counter(word for label in labels for word in {label["code"].casefold(), label["name"].casefold()})
    for word, uses in [*spellings.items(), *Counter(label["key"] for label in labels if label["key"]).items()]:
        if uses > 1:
            raise Refused(f"Two labels share “{word}”. Codes, names and keys must all differ.")
    with writing(project) as locked:
        for code in set(locked.codes) - {label["code"] for label in labels}:
            if any(
                answers.filter(uses_label("answer", code, locked.kind.label_key), item__project=project).exists()
                for answers in (Annotation.objects, Decision.objects)
            ):
                raise Refused(f"Answers already use {code}, so it cannot be removed. You can rename it.")
        configure(actor, project, labels=labels)


def _checked(label: Label) -> Label:
    code, name, key = label["code"].strip().upper(), label["name"].strip(), label["key"].strip().lower()
    if not regex.fullmatch(r"[A-Z][A-Z0-9_]{0,19}", code):
        raise Refused(f"“{code}” cannot be a code. Use up to 20 Latin letters, digits and _, starting with a letter.")
    if not 0 < len(name) <= 60:
        raise Refused(f"The label {code} needs a name of up to 60 characters.")
    if key and (not regex.fullmatch(r"[a-z0-9]", key) or key in COMMAND_KEYS):
        raise Refused(
            f"“{key}” cannot be a label's key. Use a digit, or a letter other than {', '.join(COMMAND_KEYS)}."
        )
    return Label(code=code, name=name, key=key)
