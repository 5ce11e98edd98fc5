import json

from benchmarks.team_trial import RULES, Material, trial
from tests.scenes import marks


def test_a_lean_team_finishes_with_good_decisions_in_few_answers_and_both_bad_annotators_are_flagged(db, tmp_path):
    folder, right = tmp_path / "en" / "floods", {}
    folder.mkdir(parents=True)
    for split, numbers in (("dev", range(30)), ("train", range(30, 90))):
        texts = {number: f"Aluva needs {number} Boats today" for number in numbers}
        right |= {text: marks(text, "Aluva") for text in texts.values()}
        mention = {"text": "Aluva", "type": "City/town", "start_offset": 0, "end_offset": 5}
        rows = (
            {"tweet_id": str(number), "text": text, "location_mentions": [mention]} for number, text in texts.items()
        )
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))

    counts = trial(Material(folder, right, suggestions=right), RULES["lean"], seed=1)

    assert (counts["items"], counts["bad_flagged"]) == (60, 2)
    assert 1 < (counts["answers"] - counts["checks"]) / counts["items"] < 2
    assert counts["decision_exact"] / counts["decision_units"] > 0.95
