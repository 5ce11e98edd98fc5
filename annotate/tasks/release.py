"""Builds a release. The job's key is the id of its `Release`."""

from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from annotate.actions.releases import folder_name, publish_release
from annotate.formats.archives import zipped
from annotate.formats.writing import save
from annotate.jobs.running import Attempt
from annotate.models import Placement, Release
from annotate.tasks.releasing.card import card_of
from annotate.tasks.releasing.dividing import divide
from annotate.tasks.releasing.gathering import Gathered
from annotate.tasks.releasing.layout import Layout


def run(attempt: Attempt) -> None:
    project = attempt.project
    release = project.releases.filter(pk=int(attempt.job.key), state=Release.State.BUILDING).first()
    if release is None:
        return
    with TemporaryDirectory() as scratch, Gathered(release) as posts:
        for done in posts.read():
            attempt.report(
                _("Reading the {nouns}").format(nouns=project.kind.nouns), done, max(done, project.decided_count)
            )
        attempt.report(_("Finding near-duplicates, and splitting"))
        placements = dict(Placement.objects.filter(project=project).values_list("post", "split"))
        division = divide(release, posts, placements)
        card, layout = card_of(release, posts, division), Layout(posts, division)

        attempt.report(_("Writing the files"))
        files, checksums = {"manifest": Path(scratch, "manifest.jsonl")}, {}
        save(layout.manifest(), files["manifest"])
        for field in ["archive"] if project.kind.by_author else ["archive", "ids_only"]:
            ids_only, files[field] = field == "ids_only", Path(scratch, f"{field}.zip")
            save(zipped(layout.files(folder_name(release, ids_only=ids_only), card, ids_only=ids_only)), files[field])
            with files[field].open("rb") as file:
                checksums[field] = file_digest(file, "sha256").hexdigest()
        facts = {"card": card, "checksums": checksums, "gold_count": posts.gold, "silver_count": len(division.silver)}
        if not publish_release(attempt, release, files, division.placed, len(placements), **facts):
            attempt.run_again()
