import io

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotate.actions.importing import Choices, import_file
from annotate.actions.media_removal import delete_media
from annotate.actions.media_uploads import add_media
from annotate.actions.projects import take_event
from annotate.models import Attachment, Caption, Frame, Medium
from annotate.queries.access import OPERATOR
from annotate.queries.media import counts_of_import
from annotate.queries.media_groups import items_sharing_media, media_groups
from annotate.tasks.simulate import default_learner
from learning.duplicates import echoes
from learning.loop import ActiveLoop
from learning.protocol import Posting
from learning.strategies import active
from tests.media import (
    add_illustrated,
    clip,
    drawing,
    encoded,
    sorting_project,
    stand_in_captioner,
    write_files,
    write_posts,
    zipped,
)
from tests.scenes import make_project, run_jobs

ONE, TWO = encoded(drawing(1)), encoded(drawing(2), "PNG")


@pytest.fixture
def project(db):
    return sorting_project()


def stored():
    """(post's id, name) of each attachment that has its file."""
    return list(Attachment.objects.exclude(medium=None).order_by("pk").values_list("post__external_id", "name"))


def test_rows_that_repeat_an_id_add_their_media_and_a_bad_file_costs_only_itself(project, tmp_path):
    write_files(tmp_path, {"pics/a.jpg": ONE, "pics/b.png": TWO, "pics/copy.jpg": ONE, "pics/cut.jpg": ONE[:700]})
    rows = [(1, "Bridge", "pics/a.jpg"), (2, "Road", "pics/cut.jpg"), (1, "Bridge", "pics/b.png")]
    rows += [(3, "School", "pics/copy.jpg"), (4, "Dam", "pics/lost.jpg"), (5, "Port", "https://pictures.example/e.jpg")]
    report = import_file(OPERATOR, project, write_posts(tmp_path / "posts.csv", rows), Choices())
    assert project.items.count() == 5
    assert stored() == [("1", "pics/a.jpg"), ("1", "pics/b.png"), ("3", "pics/copy.jpg")]
    assert Medium.objects.count() == 2
    assert counts_of_import(report).startswith("Media: 3 pictures, 1 unusable, 1 not found, 1 named only by an address")
    assert [each.cause[:27] for each in report.problems.all()] == ["pics/cut.jpg: It is damaged"]

    write_files(tmp_path, {"pics/cut.jpg": TWO})
    import_file(OPERATOR, project, tmp_path / "posts.csv", Choices())
    assert (len(stored()), Attachment.objects.count(), Attachment.objects.exclude(problem="").count()) == (4, 6, 0)


def originals(project):
    return list(project.items.filter(repeat=False).order_by("post").values_list("post__external_id", flat=True))


def test_the_same_words_over_another_picture_are_no_copy(project, tmp_path):
    posts = [("Look", {"a.jpg": ONE}), ("Look", {"b.png": TWO}), ("RT Look", {"c.jpg": ONE}), ("Look", {})]
    posts += [("", {"d.jpg": ONE}), ("", {"e.png": TWO}), ("Look", {})]
    add_illustrated(project, tmp_path, *posts)
    assert originals(project) == ["1", "2", "4", "5", "6"]
    for later, expected in ((sorting_project("later"), originals(project)), (make_project(), ["1", "5"])):
        take_event(OPERATOR, later, project.events.get())
        run_jobs("take_event")
        assert originals(later) == expected


def test_the_queue_holds_back_a_post_only_if_its_captions_are_alike_too():
    loop = ActiveLoop(default_learner("categories", "en"), active)
    for key, caption in enumerate(["A flooded street", "Smoke over some roofs", "A flooded street"]):
        loop.offer(key, Posting("", [caption]))
    sketches = np.array([entry.sketch for entry in loop.candidates.entries.values()])
    assert echoes(sketches, sketches[:0]).tolist() == [False, False, True]


def test_rows_with_no_id_are_one_post_only_if_author_and_time_say_so(project, tmp_path):
    write_files(tmp_path, {"a.jpg": ONE, "b.png": TWO})
    rows = [
        (text, name, *who)
        for text, *who in (("Look", "", ""), ("Dam", "jo", "2024-07-14T10:00Z"))
        for name in ("a.jpg", "b.png")
    ]
    for _ in range(2):
        import_file(
            OPERATOR, project, write_posts(tmp_path / "posts.csv", rows, ("text", "image", "user", "date")), Choices()
        )
        assert [item.post.attachments.count() for item in project.items.order_by("pk")] == [1, 1, 2]


def test_a_zip_may_hold_the_posts_and_their_media(project, tmp_path):
    posts = write_posts(tmp_path / "posts.csv", [(1, "Bridge", "clips/a.mp4")]).read_bytes()
    write_files(tmp_path, {"all.zip": zipped({"all/posts.csv": posts, "all/clips/a.mp4": clip([drawing(1)])})})
    assert counts_of_import(import_file(OPERATOR, project, tmp_path / "all.zip", Choices())) == "Media: 1 clip."


def test_one_imports_folder_does_not_fill_anothers_gaps(project, tmp_path):
    write_files(tmp_path, {"first/other.jpg": TWO, "second/1.jpg": ONE})
    for number, folder in enumerate(("first", "second"), 1):
        posts = write_posts(tmp_path / folder / "posts.csv", [(number, folder, "1.jpg")])
        import_file(OPERATOR, project, posts, Choices())
    assert stored() == [("2", "1.jpg")]


def test_files_called_after_posts_go_to_them_unless_posts_name_files(project, tmp_path):
    posts = write_posts(tmp_path / "posts.csv", [("7", "Bridge"), ("7_1", "Road"), ("Ab", "Dam")], ("id", "text"))
    folder = write_files(tmp_path / "pics", dict.fromkeys(["7.jpg", "7_1.jpg", "7-2.png", "AB.jpg", "8.jpg"], ONE))
    import_file(OPERATOR, project, posts, Choices(), media=[folder])
    assert sorted(stored()) == [("7", "7-2.png"), ("7", "7.jpg"), ("7_1", "7_1.jpg"), ("Ab", "ab.jpg")]

    import_file(OPERATOR, project, write_posts(posts, [(8, "Port", "port.jpg")]), Choices())
    assert add_media(OPERATOR, project, folder).stored == 0


def test_the_command_adds_media_and_changes_settings(project, tmp_path):
    add_illustrated(project, tmp_path, ("Bridge", {"a.jpg": None, "b.jpg": None}))
    later = write_files(tmp_path, {"later.zip": zipped({"a.jpg": ONE, "b.jpg": b"?"})}) / "later.zip"
    call_command("media", project.slug, later, "--distressing", "yes", stdout=(said := io.StringIO()))
    for line in ("1 added, 1 unusable", "b.jpg: It is damaged", "0 of 1 pictures", "distressing: yes"):
        assert line in said.getvalue()


def test_deleting_frees_files_and_captions_that_no_other_post_has(
    project, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    stand_in_captioner(monkeypatch)
    own = {"a.jpg": ONE, "b.mp4": clip([drawing(3), drawing(4)])}
    first, second = add_illustrated(project, tmp_path, ("Bridge", own), ("Road", {"c.jpg": ONE}))
    run_jobs("caption")
    files = [each.file.name for each in (*Medium.objects.all(), *Frame.objects.all())]

    def left(item):
        with django_capture_on_commit_callbacks(execute=True):
            assert delete_media([item.post_id]) == 1
        return sum(map(default_storage.exists, files)), Caption.objects.count()

    assert (len(files), Caption.objects.count()) == (5, 3)
    assert left(first) == (2, 1)
    assert left(second) == (0, 0)


def test_posts_that_share_a_picture_a_clip_or_a_frame_are_one_group(project, tmp_path):
    blank = drawing(0).point(lambda level: 0)
    posts = [
        ("A clip", {"a.mp4": clip([drawing(1), drawing(2), blank])}),
        ("A still of it, enlarged", {"b.jpg": encoded(drawing(2).resize((320, 240))), "c.jpg": encoded(drawing(3))}),
        ("The still's companion", {"d.jpg": encoded(drawing(3))}),
        ("Another clip that fades to black", {"e.mp4": clip([drawing(4), blank])}),
        ("No picture", {}),
    ]
    items = add_illustrated(project, tmp_path, *posts)
    ids = [item.post_id for item in items]
    assert items_sharing_media([project], [items[2].pk, items[4].pk]) == {item.pk for item in items[:3]}
    assert media_groups(project) == {ids[0]: ids[0], ids[1]: ids[0], ids[2]: ids[0], ids[3]: ids[3]}
