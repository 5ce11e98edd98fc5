"""Every public file that holds posts, against a count and texts that are found without the product's readers."""

import csv
import html
import json
import re

import pytest

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.errors import Refused
from annotate.formats.reading import Reading
from annotate.formats.records import Record
from annotate.models import Post
from annotate.queries.access import OPERATOR

NO_POSTS = re.compile(r"(gazetteer|relevance|zones)/.*|.*(README.md|LICENSE|config.xml|examples.json|mentions.csv)")
REFUSED = {
    "idrisi/silver-without-text.jsonl": "no text, only labels",
    "formats/twitter-v2/counts.jsonl": "counts of tweets",
}
# Rows that are broken in the published files: invalid JSON, a line that was cut short, and labels with no text.
REJECTED = {"twitter-v1.jsonl": [7], "streaming_output_with_error.jsonl": [8], "spans.jsonl": [3]}


def json_lines(path):
    lines = enumerate(path.read_bytes().splitlines(), 1)
    return [json.loads(line) for number, line in lines if number not in REJECTED.get(path.name, [])]


def column(path, name, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file, **dialect)]


def retweeted(text, original):
    return html.unescape(f"{text.partition(': ')[0]}: {original}" if original else text)


def v1(path):
    def whole(tweet):
        return tweet.get("extended_tweet", {}).get("full_text") or tweet.get("text")

    return [retweeted(whole(row), whole(row.get("retweeted_status", {}))) for row in json_lines(path)]


def v2(path):
    for row in json_lines(path):
        included = {tweet["id"]: tweet["text"] for tweet in row.get("includes", {}).get("tweets", [])}
        for tweet in row["data"] if isinstance(row.get("data"), list) else [row.get("data", row)]:
            originals = [each for each in tweet.get("referenced_tweets", []) if each["type"] == "retweeted"]
            yield retweeted(tweet["text"], originals and originals[0].get("text", included.get(originals[0]["id"])))


def mastodon(path):
    for status in json.loads(path.read_text()):
        lines = re.sub("<br ?/?>", "\n", status["content"].replace("</p><p>", "\n\n"))
        yield html.unescape(re.sub("<[^>]*>", "", lines))


def tokens(path):
    blocks = path.read_text().removeprefix("-DOCSTART- -X- O\n").strip().split("\n\n")
    return [" ".join(line.split(" ")[0] for line in block.strip().split("\n")) for block in blocks]


TEXTS = {
    r"idrisi/(lm[rd]|unlabelled)/.*|formats/doccano/.*": lambda path: [row["text"] for row in json_lines(path)],
    r"idrisi/bilou/.*|.*\.conll": tokens,
    r"crisislex/20.*": lambda path: column(path, " Tweet Text"),
    r"crisislex/sandy.*": lambda path: column(path, " tweet"),
    r"crisismmd/.*": lambda path: column(path, "tweet_text", delimiter="\t", quoting=csv.QUOTE_NONE),
    r".*weibo.*": lambda path: column(path, "微博正文"),
    r".*(labelstudio|choices|spans)\.json": lambda path: [
        task["data"]["text"] for task in json.loads(path.read_text())
    ],
    r".*spans\.min\.json": lambda path: {row["id"]: row["text"] for row in json.loads(path.read_text())}.values(),
    r".*spans\.csv": lambda path: dict(zip(column(path, "id"), column(path, "text"), strict=True)).values(),
    r".*mastodon.*": mastodon,
    r".*twitter-v1.*": v1,
    r".*twitter-v2.*": v2,
}


@pytest.fixture(scope="module")
def expected(shared_data):
    """Each file's texts. A new file fails here until it is listed."""
    files = {
        path.relative_to(shared_data).as_posix(): path for path in sorted(shared_data.rglob("*")) if path.is_file()
    }
    return {
        path: list(next(texts for pattern, texts in TEXTS.items() if re.fullmatch(pattern, name))(path))
        for name, path in files.items()
        if name not in REFUSED and not NO_POSTS.fullmatch(name)
    }


def test_every_file_gives_its_posts(expected):
    assert len(expected) > 100
    for path, texts in expected.items():
        rows = list(Reading(path))
        assert [row.text for row in rows if isinstance(row, Record)] == texts, path
        assert [row.line for row in rows if not isinstance(row, Record)] == REJECTED.get(path.name, []), path


def test_the_samples_of_formats_and_one_file_of_each_other_shape_are_stored(db, expected, shared_data):
    others = (
        r".*/(2013_bohol.*|informative-test.*|(lmr/../|lmd/../|bilou/|unlabelled/)(beirut|kerala)[^/]*(/dev.jsonl)?)"
    )
    paths = [path for path in expected if "/formats/" in path.as_posix() or re.fullmatch(others, path.as_posix())]
    assert {path.relative_to(shared_data).parts[0] for path in paths} == {"formats", "crisislex", "crisismmd", "idrisi"}
    for number, path in enumerate(paths):
        project = create_project(OPERATOR, f"file-{number}", "mentions")
        report = import_file(OPERATOR, project, path, Choices())
        stored = list(Post.objects.filter(items__project=project).values_list("text", flat=True))
        # That export repeats a post for each answer, and has no ids.
        texts = set(expected[path]) if path.suffix == ".conll" else expected[path]
        assert (sorted(stored), report.added) == (sorted(texts), len(texts)), path


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_a_file_without_posts_is_refused_with_the_cause(project, shared_data, name, cause):
    with pytest.raises(Refused, match=cause):
        import_file(OPERATOR, project, shared_data / name, Choices())


def test_label_studios_three_exports_give_the_same_answers(shared_data, project):
    def answers(name):
        rows = Reading(shared_data / "formats/label-studio" / name, "mentions", project.labels)
        return {(row.external_id, each.annotator): each[1:] for row in rows for each in row.signed if each.answer}

    assert answers("spans.json") == answers("spans.min.json") == answers("spans.csv")
    assert len(answers("spans.json")) == 30
