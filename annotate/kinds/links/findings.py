"""What a link tells an event's map."""

from annotate.kinds.base import Answer, Subject
from annotate.kinds.findings import Findings, Naming


def findings(answer: Answer, subject: Subject) -> Findings:
    """A place that is not on the map is a place all the same, and so is one that a model could not find."""
    real = answer.get("reason") in (None, "MISSING")
    return Findings(links=[Naming(answer.get("mention") or subject, answer.get("place"), real)])
