"""A real server, both workers, the real model and a real browser."""

import json
import re

import psutil
from playwright.sync_api import expect

from tests.browser import editor

MODEL_PATIENCE = 300_000  # The first run downloads and converts the encoder.
PASSWORD = "a long enough phrase"
# The pretrained model takes this for no place, so a suggestion of it has been learned here.
CAMP = re.compile("bluetent")
NEEDS = ["water", "blankets", "a doctor", "rice", "medicine", "boats", "candles", "baby food", "a generator", "soap"]
SENTENCES = [
    "We have no {} at bluetent near Chennai, says @desk",
    "Please send {} to bluetent tonight. Chennai roads are open, @desk",
    "@desk families in bluetent, outside Chennai, still wait for {}",
    "Who can bring {} from Chennai? People at bluetent asked @desk",
]


def synthetic_posts(path):
    texts = [sentence.format(need) for need in NEEDS for sentence in SENTENCES]
    rows = [{"tweet_id": str(number), "user_id": "7", "text": text} for number, text in enumerate(texts)]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return texts


def right_spans(text):
    return sorted([(*CAMP.search(text).span(), "HPOI"), (*re.search("Chennai", text).span(), "CITY")])


def test_a_lead_imports_an_annotator_teaches_the_model_and_the_lead_exports(installation, new_page, tmp_path):
    texts = synthetic_posts(tmp_path / "posts.jsonl")
    with installation.serving() as server:
        lead = new_page()
        lead.goto(server.sign_in)
        lead.get_by_role("link", name="Start an event").click()
        lead.get_by_label("Name").fill("Camps")
        lead.get_by_label("File", exact=True).set_input_files(tmp_path / "posts.jsonl")
        lead.get_by_label("Nothing: keep every post").check()
        lead.get_by_label("Location links").uncheck()
        lead.get_by_label("Annotators").fill("1")
        lead.get_by_role("button", name="Start the event").click()
        invitation = lead.locator("#link-annotator").input_value()
        expect(lead.get_by_text(f"0 of {len(texts)} posts decided")).to_be_visible(timeout=60_000)
        installation.run("configure", "camps-mentions", "--set", "audit_share=0")
        lead.goto(f"{server.url}/projects/camps-mentions/")

        page = new_page()
        page.goto(invitation)
        page.get_by_label("Username").fill("annotator")
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Join").click()
        page.get_by_role("link", name="Label posts").click()

        # The first post may have been handed out while the model was starting.
        expect(page.locator("#editor .mark").first).to_be_attached(timeout=MODEL_PATIENCE)

        already_right = []
        for done in range(1, 15):
            text = editor.post_on(page)
            if done == 1:
                assert "Chennai" in dict(editor.names_on(page))
            already_right.append(sorted(editor.spans_on(page)) == right_spans(text))
            editor.correct_to(page, right_spans(text))
            editor.accept(page)
            expect(page.locator("#editor .passage")).not_to_have_text(text)
            expect(lead.locator("#model")).to_contain_text(f"learned from {done} post", timeout=60_000)
        assert not already_right[0]
        assert sum(already_right[-5:]) >= 3, already_right

        expect(lead.locator("#decided")).to_have_text("14")
        lead.get_by_role("main").get_by_role("link", name="Export").click()
        with lead.expect_download() as download:
            lead.get_by_role("button", name="Download").click()
        loaded = " ".join(mapped.path for mapped in psutil.Process(server.pid).memory_maps())
        assert "libtorch" not in loaded

    rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert len(rows) == 14
    for row in rows:
        assert "user_id" not in row
        assert row["text"] == texts[int(row["tweet_id"])].replace("@desk", "@0000")
        mentions = row["location_mentions"]
        assert [(each["start_offset"], each["end_offset"]) for each in mentions] == [
            span[:2] for span in right_spans(row["text"])
        ]
        types = {each["text"]: each["type"] for each in mentions}
        assert types == {"bluetent": "Human-made Point-of-Interest", "Chennai": "City/town"}
