"""What passes between a mentions project and the links project that it feeds."""

from annotate.kinds.base import Answer, FeedRule, Fix, Subject
from annotate.kinds.mentions.spans import tidy


def _fixes(answer: Answer, subject: Subject) -> list[Fix]:
    changed = [Fix(subject, answer["mention"])] if answer["mention"] != subject else []
    return changed + [Fix(None, span) for span in answer["added"]]


def _amend(answer: Answer, fix: Fix) -> Answer:
    replaced = {(span["start"], span["end"]) for span in fix if span}
    return tidy(
        {"spans": [fix.new, *(span for span in answer["spans"] if (span["start"], span["end"]) not in replaced)]}
    )


FEED_RULE = FeedRule(subjects=lambda answer: tidy(answer)["spans"], fixes=_fixes, amend=_amend)
