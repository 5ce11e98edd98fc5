"""Label Studio's labelling configs: one text, and one control that marks spans of it or chooses for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from annotate.errors import Refused
from annotate.formats.records import printable
from annotate.formats.studio_shapes import LABEL, TEXT
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

SPANS, CHOICES = "labels", "choices"  # The types of result, which are also the controls' tags.
MAX_CONFIG = 100_000  # Characters.
_OPTION = {SPANS: "label", CHOICES: "choice"}
_LAYOUT = ("view", "header", "style", "text", "filter", "collapse", "panel")  # They add nothing to an answer.
_FIELD = re.compile(r"\$([\w-]+)")
_SUPPORTED = gettext_lazy("Crisismark takes a <Text> with one <Labels> or one <Choices>.")


@dataclass(frozen=True, kw_only=True)
class Config:
    type: str
    values: Sequence[str]  # As results write them.
    multiple: bool = False  # Several choices can be made.
    control: str = LABEL  # A result's "from_name".
    target: str = TEXT  # Its "to_name".
    field: str = TEXT  # Of a task's data, that holds the text.


def read_config(xml: str) -> Config:
    """Refuses by name whatever would make an answer that no project here can hold."""
    elements = list(_parsed(xml).iter())
    known = (*_LAYOUT, *_OPTION, *_OPTION.values())
    if others := dict.fromkeys(f"<{each.tag}>" for each in elements if _tag(each) not in known):
        raise _unsupported(", ".join(others))
    controls = [each for each in elements if _tag(each) in _OPTION]
    if len(controls) != 1:
        raise _unsupported(" with ".join(f"<{each.tag}>" for each in controls[:3]) or "no <Labels> or <Choices>")
    (control,) = controls
    type, settings = _tag(control), _settings(control)
    texts = (_settings(each) for each in elements if _tag(each) == "text")
    text = next((each for each in texts if each.get("name") == settings.get("toname", "")), None)
    if text is None or not settings.get("name"):
        raise Refused(_("<{tag}> needs a name, and a toName that is the name of a <Text>.").format(tag=control.tag))
    field = _FIELD.fullmatch(text.get("value", "").strip())
    if not field:
        raise _unsupported(
            _('<Text value="{value}">, which is not one field such as $text').format(value=text.get("value", ""))
        )
    multiple = settings.get("choice") == "multiple"
    options = [each for each in control.iter() if _tag(each) == _OPTION[type]]
    for used, name in [
        (text.get("valuetype") == "url", '<Text valueType="url">'),
        (multiple and type == SPANS, '<Labels choice="multiple">'),
        (settings.get("perregion") == "true", f'<{control.tag} perRegion="true">'),
        ("value" in settings, _("<{tag} value>, which takes its labels from each task").format(tag=control.tag)),
        (any(len(each) for each in options), f"nested <{_OPTION[type].title()}>"),
    ]:
        if used:
            raise _unsupported(name)
    values = [each.get("alias") or each.get("value", "") for each in map(_settings, options)]
    if not values or not all(value.strip() for value in values):
        raise Refused(
            _("<{tag}> needs a <{option}> for each label, each with a value.").format(
                tag=control.tag, option=_OPTION[type].title()
            )
        )
    return Config(
        type=type, values=values, multiple=multiple, control=settings["name"], target=text["name"], field=field[1]
    )


def write_config(config: Config) -> str:
    view = Element("View")
    control = SubElement(view, config.type.title(), name=config.control, toName=config.target)
    if config.multiple:
        control.set("choice", "multiple")
    for value in config.values:
        SubElement(control, _OPTION[config.type].title(), value=value)
    SubElement(view, "Text", name=config.target, value=f"${config.field}")
    indent(view)
    return tostring(view, encoding="unicode")


def _parsed(xml: str) -> Element:
    if len(xml) > MAX_CONFIG:
        raise Refused(_("A labelling config holds at most {most:,} characters.").format(most=MAX_CONFIG))
    try:
        return fromstring(xml.strip(), forbid_dtd=True)
    except DefusedXmlException:
        raise _unsupported("<!DOCTYPE>") from None
    except ParseError as error:
        raise Refused(_("The labelling config is not valid XML: {error}.").format(error=error)) from None


def _tag(element: Element) -> str:
    """Label Studio ignores the letter case of tags and attributes."""
    return element.tag.lower()


def _settings(element: Element) -> dict[str, str]:
    return {name.lower(): value for name, value in element.attrib.items()}


def _unsupported(what: str) -> Refused:
    return Refused(
        _("This labelling config is not supported, because it has {tag}. {advice}").format(
            tag=printable(what), advice=_SUPPORTED
        )
    )
