from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from inference.encoder import Encoder
from inference.export import export
from inference.pretrained import load_tokenizer
from inference.tuning import course as module
from inference.tuning.batches import SIZE, passes, rows_of
from inference.tuning.course import Course
from inference.tuning.plan import Plan
from learning.lessons import Lesson, Objective, span_tags
from tests.tuning import OPENINGS, WINDOW, tiny_base

TAGS = span_tags(["CITY", "DIST"])
SPANS = [Lesson([*opening.split(), "near", "ab"], [0, 0, 0, 1], ["O", "O", "O", "B-DIST"]) for opening in OPENINGS] * 16


def spans(epochs=1, **fields):
    return Plan(
        **{"base": tiny_base(), "objective": Objective.SPANS, "tags": TAGS, "lessons": SPANS} | fields, epochs=epochs
    )


def finish(course):
    while course.done < course.total:
        course.step()
    return course


def weights(course):
    return torch.cat([weight.detach().ravel() for weight in course.student.parameters()])


def served(course, folder):
    course.student.save(folder / "model")
    export(str(folder / "model"), folder)
    return Encoder(str(folder), folder)


def test_a_resumed_course_ends_with_the_very_weights_of_an_uninterrupted_one(tmp_path):
    plan = spans(2, unlabelled=OPENINGS * 8, variants=SPANS[::-1])
    first, second = Course(plan), Course(plan)
    for _ in range(first.total // 2):
        first.step()
    first.save_checkpoint(tmp_path / "half")
    second.load_checkpoint(tmp_path / "half")
    assert 0 < second.done < second.total
    assert torch.equal(weights(finish(second)), weights(finish(Course(plan))))


def test_variants_stand_in_for_some_lessons_but_never_in_the_last_pass(tmp_path):
    variant = Lesson(["near", "cd"], [0, 0], ["O", "B"])
    spans(2, variants=[variant] * len(SPANS)).write(tmp_path)
    plan = Plan.read(tmp_path)
    shown = [
        "cd" in row.lesson.words for batch in passes(plan, Course(plan).student.cutter, Random(0)) for row in batch
    ]
    assert len(shown) == 2 * len(SPANS)
    assert 0 < sum(shown[: len(SPANS)]) == sum(shown) < len(SPANS)


def test_a_base_can_be_cut_to_its_lowest_layers(tmp_path):
    AutoModel.from_pretrained(tiny_base(), num_hidden_layers=2).save_pretrained(tmp_path / "base")
    load_tokenizer(tiny_base()).save_pretrained(tmp_path / "base")
    course = Course(spans(base=str(tmp_path / "base"), layers=1))
    assert served(course, tmp_path).encode(["near", "ab"])[1].shape == (2, len(TAGS))
    assert not [name for name in load_file(tmp_path / "model/model.safetensors") if "layer.1." in name]


def test_a_batch_that_does_not_fit_is_halved_and_learns_the_same(monkeypatch):
    monkeypatch.setattr(module, "precision", lambda device: None)
    plan = Plan(tiny_base(), Objective.EACH, ["score"], [Lesson([text], values=[1]) for text in OPENINGS] * 8, 1)
    roomy, cramped = Course(plan), Course(plan)

    def run_out(layer, arguments):
        if len(arguments[0]) > SIZE // 4:
            raise torch.OutOfMemoryError

    cramped.student.model.classifier.register_forward_pre_hook(run_out)
    for course in (roomy, cramped):
        course.student.eval()  # Dropout draws differently for the parts of a batch.
        course.step()
    assert (roomy.largest_batch, cramped.largest_batch) == (SIZE, SIZE // 4)
    assert torch.allclose(*(course.student.model.classifier.weight.grad for course in (roomy, cramped)), atol=1e-5)


def test_it_gives_up_when_one_post_does_not_fit():
    def run_out(layer, arguments):
        raise torch.OutOfMemoryError

    course = Course(spans())
    course.student.model.classifier.register_forward_pre_hook(run_out)
    with pytest.raises(torch.OutOfMemoryError):
        course.step()


@pytest.mark.parametrize(("has_bf16", "expected"), [(True, torch.bfloat16), (False, torch.float16)])
def test_a_gpu_uses_the_short_floats_that_it_has(monkeypatch, has_bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bf16)
    assert module.precision("cuda") == expected


def test_every_word_of_a_long_text_is_taught_once():
    words = ["near", "abc", "today"] * 40
    rows = list(rows_of([Lesson(words)], Course(spans()).student.cutter))
    assert max(len(row.ids) for row in rows) == WINDOW
    assert [row.words[first] for row in rows for first in row.firsts] == list(range(len(words)))


def test_the_served_tagger_reads_the_hints_that_it_was_taught_with(tmp_path):
    lessons = [Lesson(["ab", "ab"], hints, ["B-DIST" if hint else "O" for hint in hints]) for hints in ([4, 0], [0, 4])]
    encoder = served(finish(Course(spans(1, lessons=lessons * 300))), tmp_path)
    for lesson in lessons:
        assert [encoder.tags[best] for best in encoder.encode(lesson.words, lesson.hints)[1].argmax(1)] == lesson.tags


def test_a_type_that_the_project_lacks_teaches_the_edges_alone(tmp_path):
    lessons = [lesson._replace(tags=["O", "O", "O", "B-ISL"]) for lesson in SPANS]
    _, chances = served(finish(Course(spans(6, lessons=lessons))), tmp_path).encode(*SPANS[0][:2])
    assert chances[3, [TAGS.index("B-CITY"), TAGS.index("B-DIST")]].sum() > 0.7 > chances[3].max()


@pytest.mark.parametrize("objective", [Objective.ONE_OF, Objective.EACH])
def test_a_classifier_is_served_by_its_mean_logits(tmp_path, objective):
    lessons = [Lesson([text], values=np.eye(2)[row].tolist()) for row, text in enumerate(OPENINGS[:2])]
    encoder = served(finish(Course(Plan(tiny_base(), objective, ["a", "b"], lessons * 160, 1))), tmp_path)
    assert [encoder.embed(text)[1].argmax() for text in OPENINGS[:2]] == [0, 1]
    assert not encoder.hinted


def test_a_new_label_keeps_what_was_learned_of_the_others(tmp_path):
    finish(Course(spans())).student.save(tmp_path)
    stored = load_file(tmp_path / "model.safetensors")["classifier.weight"].float()
    tags = span_tags(["ISL", "DIST"])
    student = Course(spans(base=str(tmp_path), tags=tags)).student
    assert torch.equal(student.model.classifier.weight[tags.index("B-DIST")], stored[TAGS.index("B-DIST")])
    assert student.hints.any()


def test_pretraining_learns_to_guess_hidden_words():
    course = Course(spans(lessons=[], unlabelled=[f"{opening} near ab today" for opening in OPENINGS] * 150))
    rows = list(rows_of([Lesson([f"{OPENINGS[0]} near ab today"])] * 50, course.student.cutter))

    def loss():
        torch.manual_seed(0)
        return course.student.masked_loss(rows, torch.arange(course.student.model.config.vocab_size)).item()

    before = loss()
    finish(course)
    assert loss() < 0.9 * before


class _Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_base_whose_weights_would_run_code_is_refused(tmp_path):
    finish(Course(spans(lessons=[]))).student.save(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save({"weight": _Trap(tmp_path / "ran")}, tmp_path / "pytorch_model.bin")
    with pytest.raises(Exception, match=r"eights.only"):
        Course(spans(base=str(tmp_path)))
    assert not (tmp_path / "ran").exists()
