"""A kind's own settings. The Settings page and `configure` are made from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django_stubs_ext import StrOrPromise

from annotate.errors import Refused
from annotate.wording import gettext as _

Value = bool | int | float | str
LONGEST_TEXT = 20_000
_YES_NO = {"true": True, "false": False}


@dataclass(frozen=True)
class Option:
    title: StrOrPromise
    default: Value  # Its type is the option's.
    help: StrOrPromise = ""
    minimum: float = 0
    maximum: float = 1_000_000
    choices: Mapping[str, StrOrPromise] = field(default_factory=dict)  # Titles by value, for a text.

    def read(self, given: object) -> Value:
        """The value to store, from one of the option's type or from its spelling."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() not in _YES_NO:
                raise Refused(_("{name}: write true or false.").format(name=self.title))
            return _YES_NO[text.lower()]
        if isinstance(self.default, str):
            if self.choices and text not in self.choices:
                raise Refused(
                    _("{name}: choose from {choices}.").format(name=self.title, choices=", ".join(self.choices))
                )
            if len(text) > LONGEST_TEXT:
                raise Refused(
                    _("{name}: write at most {most:,} characters.").format(name=self.title, most=LONGEST_TEXT)
                )
            return text
        wording = (
            _("{name}: write a whole number from {least:,.10g} to {most:,.10g}.")
            if isinstance(self.default, int)
            else _("{name}: write a number from {least:,.10g} to {most:,.10g}.")
        )
        refusal = Refused(wording.format(name=self.title, least=self.minimum, most=self.maximum))
        try:
            value = type(self.default)(text)
        except ValueError:
            raise refusal from None
        if not self.minimum <= value <= self.maximum:
            raise refusal
        return value
