"""A kind's own settings. The Settings page and `configure` are made from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotate.errors import Refused

Value = bool | int | float | str
LONGEST_TEXT = 20_000
_YES_NO = {"true": True, "false": False}


@dataclass(frozen=True)
class Option:
    title: str
    default: Value  # Its type is the option's.
    help: str = ""
    minimum: float = 0
    maximum: float = 1_000_000
    choices: Mapping[str, str] = field(default_factory=dict)  # Titles by value, for a text.

    def read(self, given: object) -> Value:
        """The value to store, from one of the option's type or from its spelling."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() not in _YES_NO:
                raise Refused(f"{self.title}: write true or false.")
            return _YES_NO[text.lower()]
        if isinstance(self.default, str):
            if self.choices and text not in self.choices:
                raise Refused(f"{self.title}: choose from {', '.join(self.choices)}.")
            if len(text) > LONGEST_TEXT:
                raise Refused(f"{self.title}: write at most {LONGEST_TEXT:,} characters.")
            return text
        number = "a whole number" if isinstance(self.default, int) else "a number"
        refusal = Refused(f"{self.title}: write {number} from {self.minimum:,.10g} to {self.maximum:,.10g}.")
        try:
            value = type(self.default)(text)
        except ValueError:
            raise refusal from None
        if not self.minimum <= value <= self.maximum:
            raise refusal
        return value
