import gc

import pytest

from annotate.actions.bulk import among, collecting_seldom
from annotate.models import Post
from tests.scenes import add_posts

TEXTS = ["100%s flooded", "it's ?, isn't it", "地震"]


@pytest.mark.parametrize("wanted", [[], TEXTS[:1], TEXTS[1:], ["') OR ('1' = '1"]])
def test_among_finds_exactly_the_values_given(project, wanted):
    add_posts(project, *TEXTS)
    found = Post.objects.filter(text__in=among(wanted)).values_list("text", flat=True)
    assert set(found) == set(wanted) & set(TEXTS)


def test_overlapping_imports_leave_the_collector_as_it_was():
    usual, first, second = gc.get_threshold(), collecting_seldom(), collecting_seldom()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
