from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.actions.handing import next_items
from annotate.models import Hold, Item, Post, Project
from annotate.queries.prepared import among, prepared, prepared_first, reread
from tests.scenes import add_posts, join

TEXTS = ["100%s flooded", "it's ?, isn't it", "地震"]
WANTED = [[], TEXTS[:1], TEXTS[1:], ["') OR ('1' = '1"]]


@pytest.mark.parametrize("wanted", WANTED)
def test_among_finds_exactly_the_values_given(project, wanted):
    add_posts(project, *TEXTS)
    found = Post.objects.filter(text__in=among(wanted)).values_list("text", flat=True)
    assert set(found) == set(wanted) & set(TEXTS)


def test_a_query_is_built_once_for_each_switch_and_finds_what_django_would(project):
    add_posts(project, *TEXTS)
    built = []

    def build(owner, texts, backwards):
        built.append(backwards)
        posts = Post.objects.filter(items__project=owner, text__in=texts).exclude(text__contains="%d")
        return posts.order_by("-pk" if backwards else "pk").values_list("text", "extra")

    query = prepared(build)
    cases = [(project, wanted, backwards) for wanted in WANTED for backwards in (False, True)]
    found = [query(*case) for case in cases]
    assert built == [False, True]
    assert found == [list(build(*case)) for case in cases]
    assert found[5] == [("地震", {}), (TEXTS[1], {})]


def test_rows_come_whole_with_what_is_joined_and_times_are_compared_as_times(project, django_assert_num_queries):
    add_posts(project, *TEXTS)
    (hold,) = next_items(join(project, "ann")).holds
    due = prepared_first(lambda by: Hold.objects.filter(expires_at__lt=by).select_related("item__post", "version"))
    assert due(timezone.now()) is None
    with django_assert_num_queries(1):
        found = due(hold.expires_at + timedelta(microseconds=1))
        assert (found, found.expires_at, found.version) == (hold, hold.expires_at, None)
        assert (found.item.state, found.item.post.text) == (Item.State.STARTED, hold.item.post.text)
        assert found.in_grid is False


def test_rereading_takes_only_the_named_fields_and_tells_of_a_deleted_row(project):
    name = project.name
    Project.objects.update(name="Other", options={"a": 1})
    reread(project, "options")
    assert (project.name, project.options) == (name, {"a": 1})
    with pytest.raises(Project.DoesNotExist):
        reread(Project(pk=project.pk + 1), "options")
