"""What pages call a kind's items."""

from typing import NamedTuple

from django_stubs_ext import StrOrPromise

from annotate.wording import gettext_lazy


class Noun(NamedTuple):
    one: StrOrPromise
    many: StrOrPromise


POST = Noun(gettext_lazy("post"), gettext_lazy("posts"))
MENTION = Noun(gettext_lazy("mention"), gettext_lazy("mentions"))
AUTHOR = Noun(gettext_lazy("author"), gettext_lazy("authors"))
