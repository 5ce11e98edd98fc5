import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.errors import Refused
from annotate.formats.studio_config import Config, read_config, write_config
from annotate.formats.studio_dialect import Dialect, with_values
from annotate.kinds import get_kind
from tests.studio import CHOICES, SPANS, bare, span

TEXT = '<Text name="t" value="$text"/>'
LABELS = '<Labels name="l" toName="t"><Label value="A"/></Labels>'


def test_a_config_gives_its_own_names():
    assert read_config(SPANS) == Config(
        type="labels", values=["City/town", "Shelter", "نهر"], control="ner", target="txt", field="content"
    )
    assert read_config(CHOICES.replace("single", "multiple")).multiple
    assert read_config(CHOICES.replace('"Safe"', '"Safe" alias="ok"')).values == ["Needs water", "ok"]


@pytest.mark.parametrize(
    ("inside", "named"),
    [
        ('<Image name="t" value="$i"/><RectangleLabels name="l" toName="t"/>', "<Image>, <RectangleLabels>"),
        (f'{TEXT}{LABELS}<TextArea name="a" toName="t"/>', "<TextArea>"),
        (f'{TEXT}{LABELS}<Choices name="c" toName="t"/>', "<Labels> with <Choices>"),
        (TEXT, "no <Labels> or <Choices>"),
        (LABELS, "toName"),
        (TEXT.replace("/>", ' valueType="url"/>') + LABELS, 'valueType="url"'),
        (TEXT.replace("$text", "$a.b") + LABELS, r"\$a.b"),
        (TEXT + LABELS.replace(">", ' choice="multiple">', 1), 'choice="multiple"'),
        (TEXT + LABELS.replace(">", ' value="$own">', 1), "from each task"),
        (TEXT + '<Choices name="c" toName="t"><Choice value="A"><Choice value="B"/></Choice></Choices>', "nested"),
        ("<Text", "not valid XML"),
        ("<View>" * 7000 + "</View>" * 7000, "no <Labels>"),
        (" " * 100_000, "at most"),
    ],
    ids=lambda value: value[:30],
)
def test_an_unsupported_config_is_refused_by_name(inside, named):
    with pytest.raises(Refused, match=named):
        read_config(f"<View>{inside}</View>")


def test_entities_are_never_expanded():
    with pytest.raises(Refused, match="DOCTYPE"):
        read_config(f'<!DOCTYPE v [<!ENTITY a "b">]><View>{TEXT}{LABELS}&a;</View>')


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), min_size=1), st.booleans())
def test_a_written_config_reads_back(values, multiple):
    config = Config(type="choices", values=values, multiple=multiple, control="a", target="b", field="c")
    assert read_config(write_config(config)) == config


@given(st.text(), st.text(st.characters(categories=["L", "So"]), min_size=1), st.text())
def test_a_result_comes_back_as_it_went_over_any_text(before, name, after):
    config, text = read_config(SPANS), before + name + after
    dialect = Dialect(get_kind("mentions"), with_values([], config), config)
    assert bare(dialect.result(dialect.answer([span(text, name, "نهر")], text))) == [span(text, name, "نهر")]


def test_new_span_labels_get_codes_that_fit_a_tag():
    assert [label["code"] for label in with_values([], read_config(SPANS))] == ["CITY", "SHELTER", "LABEL_3"]
