"""Makes a doubt's wording from a whole sentence, which is what a translator needs."""

from string import Formatter

from annotate.kinds.scrutiny import Wording


def worded(sentence: str, **parts: str | tuple[int, int]) -> Wording:
    """Fills the sentence's placeholders, and keeps those that quote the post as offsets."""
    wording: Wording = [""]
    for words, name, *__ in Formatter().parse(sentence):
        part = parts[name] if name else ""
        before = f"{wording.pop()}{words}"
        wording += [before + part] if isinstance(part, str) else [before, part, ""]
    return wording
