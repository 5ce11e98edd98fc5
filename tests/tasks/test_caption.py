import io
import json

import pytest
from django.core.management import call_command

from annotate.actions.captions import configure_media
from annotate.actions.importing import Choices, import_file
from annotate.errors import Forbidden, Refused
from annotate.formats.reading import read_posts
from annotate.formats.source import Options
from annotate.jobs.running import run_job
from annotate.models import Attachment, Caption, Item, Job, Role
from annotate.queries.access import OPERATOR
from annotate.queries.asking import questions_of
from annotate.queries.captions import Recipe
from annotate.queries.media import shown_media
from annotate.tasks import caption
from annotate.tasks.file_media import FileMedia
from annotate.tasks.simulate import read_examples
from annotate.tasks.train import train
from benchmarks.pictures import burning_house, smiling_face
from tests.media import (
    add_illustrated,
    clip,
    drawing,
    encoded,
    sorting_project,
    stand_in_captioner,
    write_files,
    write_posts,
)
from tests.scenes import join, make_project, run_jobs

LABELLED = ("id", "text", "image", "label")


@pytest.fixture
def project(db):
    return sorting_project()


@pytest.fixture
def asked(project, monkeypatch):
    configure_media(OPERATOR, project, prompt="Wide", explanation_prompt="Why")
    return stand_in_captioner(monkeypatch)


def picture(width):
    return encoded(drawing(width, (width, 50)))


def read(project, item):
    return questions_of(project, [item.pk])[item.pk][1:]


def test_a_real_model_beats_the_text_alone_where_only_the_picture_tells_the_class(project, tmp_path):
    fire, face = "informative", "not_informative"
    files = {f"fire{seed}.jpg": encoded(burning_house(seed)) for seed in range(3)}
    files |= {f"face{seed}.png": encoded(smiling_face(seed), "PNG") for seed in (0, 1, 2, 4)}
    files["clip.mp4"] = clip([smiling_face(3), burning_house(3), burning_house(4), burning_house(3)])
    write_files(tmp_path / "pictures", files)
    # Each text comes once with each class.
    taught = [("Look at this", "fire0.jpg", fire), ("Look at this", "face0.png", face)]
    taught += [("Seen just now", "fire1.jpg", fire), ("Seen just now", "face1.png", face)]
    unseen = [("From our street", "fire2.jpg", fire), ("From our street", "face2.png", face)]
    unseen += [("From our street", "clip.mp4", fire), ("From our street", "face4.png", face)]
    labelled = write_posts(tmp_path / "taught.csv", [(n, *row) for n, row in enumerate(taught)], LABELLED)
    posts = write_posts(tmp_path / "unseen.csv", [(n, *row[:2]) for n, row in enumerate(unseen, 10)])
    import_file(OPERATOR, project, labelled, Choices(label_column="label"))
    import_file(OPERATOR, project, posts, Choices())

    def accuracy():
        train(project)
        call_command("predict", project.slug, posts, "--output", tmp_path / "out.jsonl", stdout=io.StringIO())
        lines = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
        return sum(line["labels"] == [row[2]] for line, row in zip(lines, unseen, strict=True)) / len(unseen)

    assert accuracy() == 1
    run_jobs("refresh")
    suggestion = project.items.get(post__attachments__name="clip.mp4").suggestion
    assert suggestion["labels"] == [fire]
    assert [score > 0.5 for score in suggestion["frames"][0]] == [False, True, True]

    configure_media(OPERATOR, project, captioning=False)
    assert accuracy() == 0.5


def test_slices_take_labelled_posts_first_and_show_progress(project, asked, tmp_path, monkeypatch):
    monkeypatch.setattr(caption, "SLICE_SECONDS", 0)
    monkeypatch.setattr(caption, "BATCH", 1)
    film = clip([drawing(1), drawing(2)])
    posts = [("Dam", {"a.jpg": picture(60), "b.mp4": film}), ("Road", {"c.jpg": picture(70)})]
    dam, road = add_illustrated(project, tmp_path, *posts)
    Item.objects.filter(pk=road.pk).update(changed=1)
    job = project.jobs.get(name="caption")
    steps = []
    while run_job(job.pk):
        job.refresh_from_db()
        steps.append((job.done, job.total, read(project, road)[0], *read(project, dam)))
    assert steps == [
        (0, 4, ("Wide 70",), (), ((),)),
        (1, 4, ("Wide 70",), ("Wide 60",), ((),)),
        (2, 4, ("Wide 70",), ("Wide 60",), ((),)),
        (3, 4, ("Wide 70",), ("Wide 60",), (("Wide 160", "Wide 160"),)),
    ]
    assert job.state == Job.State.DONE


def test_captions_are_cached_by_content_model_and_prompt(project, asked, tmp_path):
    (item, _) = add_illustrated(project, tmp_path, ("Dam", {"a.jpg": picture(60)}), ("Road", {"b.jpg": picture(60)}))

    def after(**changes):
        asked.clear()
        Item.objects.filter(pk=item.pk).update(changed=1)
        configure_media(OPERATOR, project, **changes)
        run_jobs("caption", "reread_captions")
        item.refresh_from_db()
        project.refresh_from_db()
        assert item.changed == project.clock > 0, "The model is told."
        return list(asked), read(project, item)[0]

    assert after() == (["Wide"], ("Wide 60",))
    assert after(explaining=True) == (["Why"], ("Wide 60 Why 60",))
    assert after(explaining=False, prompt="Broad") == (["Broad"], ("Broad 60",))
    assert after(prompt="Wide") == ([], ("Wide 60",))
    assert after(model="another/model") == (["Wide"], ("Wide 60",))
    assert after(captioning=False) == ([], ())


def test_captions_are_masked_like_posts(project, asked, tmp_path):
    configure_media(OPERATOR, project, prompt="Call @rana")
    (item,) = add_illustrated(project, tmp_path, ("Dam", {"a.jpg": picture(60)}))
    run_jobs("caption")
    for project.show_handles, said in ((False, "Call @0000 60"), (True, "Call @rana 60")):
        assert shown_media(project, item.pk, [item.post_id])[item.post_id][0]["frames"][0]["caption"] == said


def test_a_kind_that_reads_no_captions_has_none_written(asked, tmp_path):
    marking = make_project()
    add_illustrated(marking, tmp_path, ("Dam", {"a.jpg": picture(60)}))
    assert not marking.jobs.filter(name="caption").exists()
    assert caption.due(marking) == []


def test_only_an_administrator_names_the_model_and_a_prompt_cannot_be_empty(project):
    lead = join(project, "lead", Role.LEAD).user
    with pytest.raises(Forbidden, match="administrator"):
        configure_media(lead, project, model="another/model")
    with pytest.raises(Refused, match="Prompt"):
        configure_media(lead, project, prompt="")


def test_a_model_that_cannot_be_loaded_stops_train_with_the_cause(project, tmp_path):
    configure_media(OPERATOR, project, model=str(tmp_path))
    add_illustrated(project, tmp_path, ("Dam", {"a.jpg": picture(60)}))
    with pytest.raises(Refused, match=r"captioning model .* failed\. \w+Error.*Media page"):
        train(project)
    assert not Caption.objects.exists()


def test_a_files_posts_get_captions_and_nothing_else_is_kept(asked, tmp_path):
    write_files(tmp_path, {"a.jpg": picture(60), "b.jpg": picture(70), "bad.jpg": b"?", "by-id/2.jpg": picture(80)})
    rows = [(1, "Dam", "a.jpg", "informative"), (2, "Road", "bad.jpg", "not_informative")]
    rows += [(1, "Dam", "b.jpg", "informative"), (3, "Port", "lost.jpg", "informative")]
    warnings = []
    path = write_posts(tmp_path / "posts.csv", rows, LABELLED)
    records = FileMedia(path, [], [Recipe("model", "Wide")], warnings.append).captioned(lambda: read_posts(path))
    assert [each.captions for each in records] == [("Wide 60", "Wide 70"), (), ("Wide 60", "Wide 70"), ()]
    assert "bad.jpg: It is damaged" in warnings[0]
    assert "1 of the media" in warnings[1]

    write_posts(path, [(2, "Road", "", "caution_and_advice")], LABELLED)
    (example,) = read_examples(path, "categories", options=Options(label_column="label"), media=[tmp_path / "by-id"])
    assert example.question.captions[0].endswith(" 80")
    assert not Attachment.objects.exists()
