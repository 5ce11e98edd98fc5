"""Masks what identifies a person in a post, without moving any offset.

Every pattern is anchored or bounded, so the time taken is linear in the length of the text.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator

import regex

_FLAGS = regex.V1 | regex.VERBOSE | regex.IGNORECASE
_WORD = regex.compile(r"\w+")
_LETTERS = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"\d")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
# Most posts hold nothing to mask, and these cheap searches spare them the full patterns.
_MAYBE_PROFILE = re.compile(r"/(?:(?<=\.com/)|(?<=\.me/)|(?<=\.cn/)|(?<=\.app/)|(?<=u/)|user)", re.IGNORECASE)
_MAYBE_EMAIL = re.compile(r"[@＠] ?[\w-]{1,63}(?:\.\w| ?[\[(][dD])|[\[(][aA][tT][\])]")
_MAYBE_NUMBER = re.compile(r"\d(?:(?:\D{0,3}\d){6}|[°º]| [°º]|\.\d{4})")

# Chinese and Japanese run straight into an address, with no space to end it.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_LOCAL = rf"[{_LETTER}.+%'\-]"
_DOT = r"(?: \. | [ ]?[\[(]dot[\])][ ]? )"
_HOST = rf"[{_LETTER}\-]{{1,63}}+ (?: {_DOT} [{_LETTER}\-]{{1,63}}+ ){{1,8}}"
# Also the address of a fediverse account.
_EMAIL = regex.compile(
    rf"""
    (?<!{_LOCAL}) {_LOCAL}++ (?<!\.)
        (?: (?: [@＠] | [ ]?[\[(]at[\])][ ]? ) {_HOST}
          | [ ]?@[ ]? (?=(?:gmail|yahoo|hotmail|outlook|icloud|qq)\.) {_HOST} )
    """,
    _FLAGS,
)
_HANDLE = regex.compile(
    rf"""
    [@＠] (?: <span> \K )?+  # Mastodon's markup.
        (?! \d\d?(?:[:.]\d\d)?[ ]?[ap]m\b | \d\d?:\d\d )  # "@5pm" is a time.
        \w++ (?: (?-i: \.(?=[\p{{Ll}}\d_]) {_LETTER}++ | -(?!\p{{Lu}}) \w++ ) )*+  # Bluesky has dots, Weibo hyphens.
    """,
    _FLAGS,
)
_PROFILE = regex.compile(
    r"""
    (?: (?<![\w\-]|pic\.)
        (?: (?:twitter|x|facebook|fb|instagram|weibo|venmo|linkedin|reddit|youtube|snapchat)\.com
          | (?:t|wa|m|fb|telegram|paypal)\.me | (?:m\.)?weibo\.cn | (?:bsky|cash)\.app )
        / (?: \#!/ )? (?: (?:u|user|in|c|channel|add|people|profile|stories)/ | profile\.php\?id= )?+
        (?! (?:i|p|r|reel|hashtag|search|watch|shorts|share|intent|groups|events) (?![\w.\-]) )
      | /users?/
      | (?<![\w/.]) /?u/ )
    \K [\w.%+$:\-]++
    """,
    _FLAGS,
)

# Two decimals of a degree, or whole minutes, place a post within a kilometre or two: a district and not a house.
_POSITION = regex.compile(
    r"""
    (?<![\d.]) \d{1,3}\.\d\d (?P<fine>\d{2,20}+) [^\d\n]{1,14} \d{1,3}\.\d\d (?P<fine>\d{2,20}+)
    | [°º] [ ]? \d\d? (?: [ ]?['′’][ ]? (?P<fine>\d\d?(?:\.\d{1,9})?) | \.(?P<fine>\d{1,9}) )
    """,
    _FLAGS,
)

_CURRENCY = r"(?: \p{Sc} | \b(?:rs|inr|usd|eur|gbp|pkr|lkr|lbp|aed|sar|rmb)\b\.? )"
_NO_PHONE = r"""
    (?: (?:14|19|20)\d\d [./\-] [01]?\d [./\-] [0-3]?\d
      | [0-3]?\d [./\-] [0-3]?\d [./\-] (?:14|19|20)?\d\d  # Dates, Hijri too.
      | [0-2]?\d : [0-5]\d (?::[0-5]\d)?  # Times.
      | [1-9]\d{0,2} (?:,\d\d){0,4} (?:,\d{3}){1,5} (?:\.\d\d?)? | (?:0|[1-9]\d{0,2}) \. \d{1,8}  # Counts, decimals.
    ) (?! \d | \.\d | -\d{1,4}(?![\d,.:/]) )
"""
_BETWEEN = r"[\p{Zs}\p{Pd}\p{Cf}.()（）]{1,3}"
_NUMBER = regex.compile(
    rf"""
    (?: https?:// (?: (?!phone=|tel=) [!-~] )*+ | {_CURRENCY} [ ]? \d++ (?:[.,]\d++)*+ | (?<![\d+]) {_NO_PHONE} )
        (*SKIP)(*FAIL)
    | [+＋]? (?: 0\d{{1,4}}/ (?=\d{{5}}) )? \d++ (?: {_BETWEEN} (?! (?<=\s) {_NO_PHONE} ) \d++ )*+
    """,
    _FLAGS,
)
_UNIT = regex.compile(
    r"""[ ]? (?: [\p{Sc}元人]
      | (?: dollars|euros|rupees|usd|ليرة|دولار|ريال | people|acres|litres|liters|cusecs | street|avenue ) \b )""",
    _FLAGS,
)
_GROUP = re.compile(r"\d+")
_WHOLE_PHONE = re.compile(r"\d{9}")
_UNBROKEN = re.compile(r"\S{5,}")


def mask(text: str) -> str:
    """The text with handles, e-mail addresses, phone numbers and exact positions overwritten at equal length."""
    if _MAYBE_NUMBER.search(text):
        text = _mask_numbers(text)
    if _MAYBE_PROFILE.search(text):
        text = _PROFILE.sub(_blank, text)
    if _MAYBE_EMAIL.search(text):
        text = _EMAIL.sub(_blank, text)
    return _HANDLE.sub(_blank, text) if "@" in text or "＠" in text else text


def masker(post: str) -> Callable[[str], str]:
    """Masks what someone typed about this post, which may repeat a handle of it without the sign that shows one."""
    hidden = set(_LETTERS.findall(post.casefold())) - set(_LETTERS.findall(mask(post).casefold()))
    return lambda typed: _LETTERS.sub(
        lambda word: "0" * len(word[0]) if word[0].casefold() in hidden else word[0], mask(typed)
    )


def _blank(found: regex.Match[str]) -> str:
    return _WORD.sub(lambda word: "0" * len(word[0]), found[0])


def _mask_numbers(text: str) -> str:
    # Numbers are found in a copy with Western digits, so that one set of rules serves every script.
    plain = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text)
    fine = [span for found in _POSITION.finditer(plain) for span in found.spans("fine")]
    letters = list(text)
    for start, end in [*fine, *_phones(plain)]:
        letters[start:end] = _DIGIT.sub("0", text[start:end])
    return "".join(letters)


def _phones(text: str) -> Iterator[tuple[int, int]]:
    for found in _NUMBER.finditer(text):
        written = found[0]
        groups = _GROUP.findall(written)
        digits = sum(map(len, groups))
        if digits < 7:
            continue
        if written[0] in "+＋0":
            yield found.span()
        elif len(groups) > 1 and _WHOLE_PHONE.search(written):  # Short numbers beside it are something else.
            yield from (part.span() for part in _UNBROKEN.finditer(text, *found.span()))
        elif not (digits < 10 and _UNIT.match(text, found.end())) and not _is_quantity(groups, spaced=" " in written):
            yield found.span()


def _is_quantity(groups: list[str], *, spaced: bool) -> bool:
    """Whether seven or more digits, with no dialling prefix, read as a count, a range or a list of numbers."""
    sizes = [len(group) for group in groups]
    if len(groups) == 1:
        return groups[0].endswith("0000" if sizes[0] < 10 else "000000")
    if all(size == 4 and group[:2] in ("14", "19", "20") for size, group in zip(sizes, groups, strict=True)):
        return True
    if sizes[0] <= 3 and set(sizes[1:]) == {3}:  # Thousands, or a phone number in threes.
        return (sizes[0] == 1 and len(sizes) == 3) or groups[-1] == "000"
    if len(groups) == 2 and groups[0].endswith("0") and groups[1].endswith("00") and sizes[0] <= sizes[1]:
        return True
    if max(sizes) <= 2:  # Some countries write phone numbers in pairs.
        return min(sizes) == 1
    return sum(sizes) == 7 and (spaced or sizes != [3, 4])


def mask_id(post_id: str) -> str:
    """A post's id may be an address that names its author's account. Any other id is left as it is."""
    if post_id.startswith("at://"):
        account, slash, rest = post_id.removeprefix("at://").partition("/")
        return f"at://{_LETTERS.sub(lambda word: '0' * len(word[0]), account)}{slash}{rest}"
    return mask(post_id) if "/" in post_id else post_id
