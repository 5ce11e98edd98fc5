"""Reads times as people and programs write them, and never guesses between day and month."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from dateutil import parser

from annotate.errors import Refused
from annotate.formats.source import Options
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

DATE_ORDERS = {"dmy": gettext_lazy("Day first (31/12/2024)"), "mdy": gettext_lazy("Month first (12/31/2024)")}
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_NUMBERS = {name: f"{number:02}" for number, name in enumerate(_MONTHS, 1)}
_TWITTER = re.compile(rf"\w{{3}} ({'|'.join(_MONTHS)}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{{4}}) (\d{{4}})")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_EPOCH = re.compile(r"(\d{10})(?:(\d{3})(?:\d{3}){0,2}(?:[.,]\d+)?|[.,](\d+))?")  # Seconds, down to nanoseconds.
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")  # A spreadsheet's count of days, from 1982 to 2091.
_SERIAL_ZERO = datetime(1899, 12, 30)
_CHINESE = str.maketrans("年月日", "-- ")
# dateutil follows POSIX, in which GMT+3 lies west of Greenwich. People mean east.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")
# dateutil fills in what is missing. Reading against two defaults shows whether it had to.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))
_LONGEST = 80
_YEARS = range(1900, 2200)  # Programs write the year 1 or 9999 for a time that they lack.


class Times:
    """The times of one file. `column` gives them all again, for when one alone does not show its order."""

    def __init__(self, options: Options, column: Callable[[], Iterable[object]]) -> None:
        self._options, self._column = options, column
        self._zone = ZoneInfo(options.time_zone)

    def read(self, value: object) -> datetime | None:
        """The time in UTC, or None if it is no time. Refuses one that could be either of two."""
        written = str(value).strip()
        try:
            time = self._parse(written) if len(written) <= _LONGEST else None
            if time is None or time.year not in _YEARS:
                return None
            return (time if time.tzinfo else time.replace(tzinfo=self._zone)).astimezone(UTC)
        except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning):
            return None

    def _parse(self, written: str) -> datetime | None:
        if found := _TWITTER.fullmatch(written):
            month, day, clock, offset, year = found.groups()
            return datetime.fromisoformat(f"{year}-{_MONTH_NUMBERS[month]}-{day}T{clock}{offset}")
        if found := _EPOCH.fullmatch(written):
            milliseconds = (found[2] or found[3] or "").ljust(3, "0")[:3]
            return datetime.fromtimestamp(int(found[1]), UTC) + timedelta(milliseconds=int(milliseconds))
        if _SERIAL.fullmatch(written):
            return _SERIAL_ZERO + timedelta(seconds=round(float(written.replace(",", ".")) * 86400))
        with suppress(ValueError):
            return datetime.fromisoformat(written)
        day_first = False
        if found := _YEAR_LAST.search(written):
            day_first = self._is_day_first(written, int(found[1]), int(found[3]))
        written = _NAMED_OFFSET.sub("", written.translate(_CHINESE))
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            one, other = (parser.parse(written, default=default, dayfirst=day_first) for default in _DEFAULTS)
        return one if one == other else None

    def _is_day_first(self, written: str, first: int, second: int) -> bool:
        own = _order_shown(first, second)
        if own and self._options.date_order not in ("", own):
            raise Refused(
                _("The date “{written}” is not in the order that was chosen, {date_order}.").format(
                    written=written, date_order=self._options.date_order
                )
            )
        if own or first == second:
            return own == "dmy"
        if order := self._options.date_order or self._order_of_file:
            return order == "dmy"
        raise Refused(
            _(
                "The date “{written}” could have the day or the month first. "
                "Choose the order when importing (--date-order dmy or mdy), or write dates like 2024-12-31."
            ).format(written=written)
        )

    @cached_property
    def _order_of_file(self) -> str:
        dates = (_YEAR_LAST.search(str(value)[:_LONGEST]) for value in self._column())
        orders = {_order_shown(int(found[1]), int(found[3])) for found in dates if found} - {""}
        return orders.pop() if len(orders) == 1 else ""


def _order_shown(first: int, second: int) -> str:
    return "dmy" if second <= 12 < first else "mdy" if first <= 12 < second else ""


def twitter_time(time: datetime) -> str:
    """A UTC time as Twitter and IDRISI spell it. `strftime` would follow the machine's language."""
    day = f"{_DAYS[time.weekday()]} {_MONTHS[time.month - 1]} {time.day:02}"
    return f"{day} {time.hour:02}:{time.minute:02}:{time.second:02} +0000 {time.year:04}"
