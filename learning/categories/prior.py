"""What the classifier believes before any example."""

from dataclasses import replace

import numpy as np

from learning.categories.head import Head
from learning.protocol import Floats, Integers

_LEAD = 1.3  # The score of a label's own description, for each label that there is.
_MOST_LEAD = 13.0
_UNLIKE = 1 / 3  # Of that score. Where a post can have several labels, one that scores less is not suggested.
_FADING = 200  # Examples after which the descriptions have lost half of what they will lose.
_LASTING = 0.2


def untaught(descriptions: Floats, tags: Integers | None, *, multiple: bool) -> Head:
    """Scores by a fine-tuned encoder's own logits for `tags`, or else by likeness to each description's vector."""
    count, width = descriptions.shape
    lead = min(_LEAD * count, _MOST_LEAD) if tags is None else 0
    centre = descriptions.mean(axis=0)
    apart = descriptions - centre
    apart[:, : width // 2] = 0  # It is the last layer that an encoder is trained to compare texts by.
    dense = apart.T * np.float32(lead / max(float(np.square(apart).sum()) / count, 1e-3))
    bias = -centre @ dense - np.float32(multiple * _UNLIKE * lead)
    nothing = np.zeros((0, count), np.float32)
    return Head(multiple, tags, dense, bias, np.zeros(0, np.int64), nothing, np.zeros(count, np.float32))


def faded(head: Head, examples: int) -> Head:
    """Descriptions are worth much beside twenty examples, and mislead beside a thousand."""
    weight = np.float32(_LASTING + (1 - _LASTING) * _FADING / (_FADING + examples))
    return replace(head, dense=head.dense * weight, bias=head.bias * weight)
