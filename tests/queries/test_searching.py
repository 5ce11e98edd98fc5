import random

import pytest
from django.db import connection

from annotate import signatures
from annotate.actions import indexing
from annotate.actions.erasure import erase_author
from annotate.actions.import_undoing import start_undoing
from annotate.folding import fold
from annotate.models import Job, Post, Signatures
from annotate.queries import searching
from annotate.queries.access import OPERATOR
from annotate.queries.posts import matching
from annotate.queries.searching import shortlist
from annotate.signatures import BLOCK, bits_of
from tests.files import jsonl, load
from tests.scenes import add_posts, make_project, run_jobs

ODD = ["Flood in MÉXICO city", "郑州地震了", "انفجار في بَيروت", "100% wet_floor \\ 🌊🌊", "Straße ΟΔΟΣ"]


def skip_a_block():
    """The next post falls in a later block than any so far, as it would after thousands more."""
    last = Post.objects.latest("pk")
    Post.objects.create(pk=(last.pk // BLOCK + 1) * BLOCK, event=last.event, external_id=f"gap{last.pk}")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT setval('annotate_post_id_seq', (SELECT max(id) FROM annotate_post))")


def index():
    indexing.catch_up_index()
    run_jobs(indexing.JOB)


def found(project, words):
    return [item.post.text for item in matching(project, words).order_by("pk")]


@pytest.fixture
def indexed(project, tmp_path):
    """Two blocks with signatures, and posts after them."""
    for part in ("a", "b"):
        rows = [{"id": f"{part}{number}", "text": text, "user": f"{part}_user"} for number, text in enumerate(ODD)]
        load(project, tmp_path, jsonl(*rows, {"text": f"Only in {part}: xqv{part}plea", "user": f"{part}_user"}))
        skip_a_block()
    load(project, tmp_path, jsonl({"text": "Late flood, 地震"}))
    index()
    return project


def test_search_finds_what_reading_every_post_would(indexed):
    add_posts(make_project("other"), *ODD, event="elsewhere")
    posts = [(item.post.text, item.post.external_id) for item in indexed.items.order_by("pk")]
    dice, narrowed = random.Random(0), 0
    asked = ["地震", "震", "بيروت", "STRASSE", "mexico flood", "%", "t_f", "🌊🌊", "xylophone", "b3", "a1", "oo city"]
    for text, _ in posts * 5:
        start = dice.randrange(len(text) - 1)
        asked.append(text[start : start + dice.randint(2, 9)])
    for words in filter(lambda words: fold(words).strip(), asked):
        terms = fold(words).split()
        right = [text for text, name in posts if all(term in fold(text) for term in terms) or name == words.strip()]
        assert found(indexed, words) == right, words
        narrowed += shortlist(terms) is not None
    assert narrowed > len(asked) / 2


@pytest.mark.parametrize(("word", "count"), [("xylophone", 0), ("xqvaplea", 1), ("地震", 2), ("海啸", 0)])
def test_only_posts_that_may_hold_a_word_are_read_of_those_in_the_index(indexed, word, count):
    signed = Post.objects.filter(pk__lt=searching.whole_blocks().stop * BLOCK)
    assert signed.filter(shortlist([word])).count() == count


def test_a_common_word_is_found_by_reading_posts_in_order(indexed, monkeypatch):
    monkeypatch.setattr(searching, "_MOST_PER_BLOCK", 0)
    assert shortlist(["flood"]) is None
    assert found(indexed, "flood") == [ODD[0], ODD[0], "Late flood, 地震"]


def test_a_block_without_signatures_is_read(indexed):
    skip_a_block()
    assert indexing.unsigned_blocks()
    assert shortlist(["late"]) is not None
    assert found(indexed, "late") == ["Late flood, 地震"]


def traces_of(word):
    rows = Signatures.objects.filter(bit__in=bits_of(word)).values_list("posts", flat=True)
    return sum(any(bytes(posts)) for posts in rows)


@pytest.mark.parametrize("how", ["erased", "undone"])
def test_deleted_posts_leave_no_signature(indexed, how):
    before = traces_of("xqvaplea")
    if how == "erased":
        erase_author(OPERATOR, indexed, author="a_user")
    else:
        start_undoing(OPERATOR, indexed.imports.earliest("pk"))
        run_jobs("undo_import")
    assert traces_of("xqvaplea") <= before - len(bits_of("xqvaplea"))
    assert found(indexed, "xqv") == ["Only in b: xqvbplea"]
    assert Job.objects.get(name=indexing.JOB).state == Job.State.QUEUED


def test_a_block_that_changes_while_it_is_signed_is_not_stored(indexed, monkeypatch):
    def erasing_meanwhile(texts):
        erase_author(OPERATOR, indexed, author="b_user")
        return signatures.sign_block(texts)

    block = Post.objects.get(external_id="b0").pk // BLOCK
    monkeypatch.setattr(indexing, "sign_block", erasing_meanwhile)
    assert not indexing.sign(block)
    assert not Signatures.objects.filter(block=block).exists()


def test_an_import_that_fills_a_block_has_it_indexed(project, tmp_path):
    load(project, tmp_path, "text\n" + "".join(f"Post {number}x\n" for number in range(BLOCK + 1)))
    run_jobs(indexing.JOB)
    assert searching.whole_blocks()
    assert not indexing.unsigned_blocks()
    assert found(project, "1234x") == ["Post 1234x"]
