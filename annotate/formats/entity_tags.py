"""The tags of general named-entity data sets, such as CoNLL's, OntoNotes' and WNUT's, in a project of places."""

import re
from collections.abc import Mapping, Sequence

from annotate.wording import gettext as _

UNTYPED = "OTHR"
# Weibo's data set writes GPE.NAM for a name and GPE.NOM for a common noun. MSRA's has ns, nr and nt.
_PLACE = re.compile(r"(?:loc|location|gpe|place|fac|facility|geo|geo-loc|toponym|ns)(?:\.nam)?")
_OTHER = re.compile(
    r"(?:per|pers|person|org|organi[sz]ation|misc|norp|nat|product|event|eve|work_of_art|art|law|language|date|time|tim"
    r"|percent|money|quantity|ordinal|cardinal|corporation|company|group|creative-work|nr|nt)(?:\.nam)?|\w+\.nom"
)


class EntityTags:
    """For one file. A project's own codes and names come first, and a tag that is none of these stays unknown."""

    def __init__(self, codes: Mapping[str, str], known: Sequence[str]) -> None:
        """`codes` has the project's, by every spelling in lower case."""
        self._codes = codes
        places = {code for name, code in codes.items() if _PLACE.fullmatch(name)}
        self._untyped = UNTYPED if UNTYPED in known else places.pop() if len(places) == 1 else None
        # A project that marks people under another spelling must not be told that the post names none.
        self._only_places = self._untyped is not None and not any(map(_OTHER.fullmatch, codes))
        self._told: set[str] = set()

    def code(self, tag: object, notes: list[str]) -> object:
        """The project's code for it, or else the tag as it came."""
        if code := self._codes.get(_plain(tag)):
            return code
        if self._untyped and _PLACE.fullmatch(_plain(tag)):
            self._tell(
                tag,
                _("The tag {tag} gives no type of place, so here and below it became {untyped}.").format(
                    tag=tag, untyped=self._untyped
                ),
                notes,
            )
            return self._untyped
        return tag

    def is_no_place(self, tag: object, notes: list[str]) -> bool:
        if other := self._only_places and bool(_OTHER.fullmatch(_plain(tag))):
            self._tell(
                tag, _("The tag {tag} marks no place, so here and below it was passed over.").format(tag=tag), notes
            )
        return other

    def _tell(self, tag: object, note: str, notes: list[str]) -> None:
        if _plain(tag) not in self._told:
            self._told.add(_plain(tag))
            notes.append(note)


def _plain(tag: object) -> str:
    return str(tag).strip().casefold()
