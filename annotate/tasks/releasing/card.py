"""A release's data card, in Markdown. It quotes no post and names no annotator."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Count, Exists, OuterRef

from annotate.formats.labels import published_names
from annotate.formats.place_fields import CREDIT
from annotate.models import CHECKS, Annotation, Decision, Event, Release
from annotate.models.tallies import Facet
from annotate.queries.agreement import Slices
from annotate.queries.exported_posts import gold_tier
from annotate.queries.silver import standing_certificate
from annotate.tasks.releasing.dividing import RANDOM, TIME_BASED, Division
from annotate.tasks.releasing.gathering import Gathered
from annotate.tasks.releasing.layout import folders_of
from learning.splits import SPLITS, UNSPLIT

_MARKUP = re.compile(r"[\\`*\[\]<>|&~#]|(?<![^\W_])_|_(?![^\W_])")
_METHODS = {
    Decision.Method.SINGLE: "One annotator's answer",
    Decision.Method.AGREED: "Annotators agreed",
    Decision.Method.VOTED: "Merged by vote",
    Decision.Method.ADJUDICATED: "Adjudicated by a reviewer",
    Decision.Method.IMPORTED: "Imported from a file",
    Decision.Method.PROPAGATED: "Propagated from another mention, and seen by nobody",
}
_SETUPS = {RANDOM: "Random", TIME_BASED: "Time-based"}


def card_of(release: Release, posts: Gathered, division: Division) -> str:
    project = release.project
    noun = "author" if project.kind.by_author else "post"
    sections = {
        "Splits": _splits(posts, division, noun),
        "Labels": _labels(posts, division),
        "How it was labelled": _origins(release, posts, division, noun),
        "Agreement": _agreement(release),
        "Privacy": _privacy(release),
        "Credits and licence": _credits(release, posts),
    }
    paragraphs = [
        f"# {_plain(project.name)}, release {_plain(release.name)}",
        f"{project.kind.title}. Language: {project.get_language_display()}. Gold {noun}s: {posts.gold:,}. "
        f"Silver {noun}s: {len(division.silver):,}. Made with Crisismark on {release.created_at:%Y-%m-%d}, with seed "
        f"{release.seed}. Check the files with `sha256sum --check SHA256SUMS`.",
    ]
    for title, section in sections.items():
        paragraphs += [f"## {title}", *section]
    return "\n\n".join(paragraphs) + "\n"


def _splits(posts: Gathered, division: Division, noun: str) -> Iterator[str]:
    folders = folders_of(each.event for each in posts.facts)
    for setup, splits in division.splits.items():
        shown = range(len(SPLITS) if UNSPLIT in splits else UNSPLIT)
        counts, totals = (
            Counter((each.event, split) for each, split in zip(posts.facts, splits, strict=False)),
            Counter(splits),
        )
        rows = [
            [folders[event], *(counts[event, split] for split in shown)]
            for event in sorted({event for event, _ in counts})
        ]
        whole = ["All", *(f"{totals[split]:,} ({totals[split] / posts.gold:.0%})" for split in shown)]
        yield _table([_SETUPS[setup], *(SPLITS[split] for split in shown)], [*rows, whole])
    yield (
        f"The random split is stratified by event and label, and each {noun} keeps it in every later release. "
        + (
            "The time-based one has each event's earliest posts in train and its latest in test, so it "
            "moves as posts are added."
            if TIME_BASED in division.splits
            else f"There is no time-based split, because no {noun} has a time."
        )
    )
    if not posts.project.kind.by_author:
        yield (
            "Near-duplicates, and posts that share a picture or clip, are kept on one side. Posts that have "
            f"one: {division.grouped:,}."
        )
    if any(UNSPLIT in splits for splits in division.splits.values()):
        yield (
            "Unsplit posts fit no side: they have no time, or they are like posts that earlier releases put "
            "on different sides."
        )
    if division.straddling:
        yield f"Groups of like posts that earlier releases had already put on different sides: {division.straddling:,}."


def _labels(posts: Gathered, division: Division) -> Iterator[str]:
    random, names = division.splits[RANDOM], published_names(posts.project.labels)
    counts = Counter((code, split) for each, split in zip(posts.facts, random, strict=False) for code in each.types)
    gold = Counter(code for each in posts.facts[: posts.gold] for code in each.types)
    silver = Counter(code for post in division.silver for code in posts.facts[post].types)
    rows = [
        [names.get(code, code), code, gold[code], f"{gold[code] / max(gold.total(), 1):.1%}"]
        + [counts[code, split] for split in range(UNSPLIT)]
        + [silver[code]] * bool(silver)
        for code, _ in (gold + silver).most_common()
    ]
    yield _table(["Label", "Code", "Gold", "Share", *SPLITS[:UNSPLIT], *["Silver"] * bool(silver)], rows)
    if bare := sum(not each.types for each in posts.facts[: posts.gold]):
        yield f"Gold posts in which nothing was marked: {bare:,}."
    if posts.bilou:
        yield "Offsets are Unicode code points, end exclusive."
        yield from (
            f"BILOU cannot hold every span that JSON Lines does. Dropped as a {what}: {count:,}."
            for what, count in posts.lost.items()
        )


def _origins(release: Release, posts: Gathered, division: Division, noun: str) -> Iterator[str]:
    project = release.project
    items = project.items.filter(gold_tier(project).wanted)
    methods = dict(items.values_list("decision__method").annotate(Count("pk")))
    opinions = Annotation.objects.filter(answer__isnull=False, member__excluded=False).exclude(reason__in=CHECKS)
    prompted = opinions.filter(item=OuterRef("pk"), suggestion__isnull=False)
    kept = {
        item
        for item, suggestion, answer in opinions.filter(item__in=items, suggestion__isnull=False)
        .values_list("item", "suggestion", "item__decision__answer")
        .iterator()
        if suggestion
        and answer
        and project.kind.compare(project.kind.tidy(suggestion), project.kind.tidy(answer)).identical
    }
    rows = [(title, methods[method]) for method, title in _METHODS.items() if method in methods]
    rows += [
        ("Of all these: an annotator saw a model's suggestion", items.filter(Exists(prompted)).count()),
        ("Of all these: the decision equals that suggestion", len(kept)),
    ]
    total = max(sum(methods.values()), 1)
    yield _table(
        [f"Gold {project.kind.noun}s", "Count", "Share"],
        [[title, count, f"{count / total:.1%}"] for title, count in rows],
    )
    if len(posts.facts) == posts.gold:
        yield "It holds no silver labels."
        return
    yield (
        "Silver labels are a model's, and nobody checked them one by one. They stand apart, in "
        "silver-random-json, and "
        f"are in no split. Silver {noun}s that were left out for being like a random dev or test {noun}: "
        f"{len(posts.facts) - posts.gold - len(division.silver):,}."
    )
    if certificate := standing_certificate(project):
        yield certificate.promise


def _agreement(release: Release) -> Iterator[str]:
    (overall,) = Slices(release.project).get(Facet.ALL.scope())
    if not overall.tally.items:
        yield f"It was not measured: no {release.project.kind.noun} has two answers."
        return
    yield f"Before merging and adjudication. {overall.title}: {overall.tally.items:,}."
    rows = [
        [overall.scoreboard.measures[name].title]
        + (
            ["undefined", ""]
            if figure.value is None
            else [f"{figure.value:.3f}", f"{figure.low:.2f} to {figure.high:.2f}"]
        )
        + [figure.n]
        for name, figure in overall.figures.items()
    ]
    yield _table(["Measure", "Value", "95% interval", "n"], rows)


def _privacy(release: Release) -> Iterator[str]:
    if release.identified:
        yield (
            "**This release identifies people.** It holds authors, unmasked text and exact positions. Do "
            "not publish it."
        )
    elif release.project.kind.by_author:
        yield (
            "Authors are pseudonyms, with coarse features and without posts, post ids, positions or homes. That is not "
            "anonymity: someone who knows what a person did may still trace their row."
        )
    else:
        yield (
            "It is pseudonymised: authors and positions are dropped, and handles, e-mail addresses and phone numbers "
            "are masked. That is not anonymity. **Post ids and text can still be traced** to their authors, and names "
            "stay in the text."
        )
    yield (
        "If an author is erased, this release is withdrawn. Whoever holds a copy should then replace it "
        "with a later one."
    )


def _credits(release: Release, posts: Gathered) -> Iterator[str]:
    yield f"Licence: {_plain(release.licence)}" if release.licence else "No licence is stated, so none is granted."
    yield from map(_plain, filter(str.strip, release.credits.splitlines()))
    if release.project.kind.uses_places:
        yield _plain(CREDIT)
    for event in Event.objects.filter(name__in={each.event for each in posts.facts}, synthetic=True):
        yield f"The event {_plain(event.name)} is synthetic."
    yield (
        "Posts belong to their authors, and their platform's terms may apply. The folder layout is that "
        "of IDRISI (Suwaileh, Elsayed and Imran)."
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Without alignment, which a page would get as an inline style."""

    def line(cells: Sequence[object]) -> str:
        return f"| {' | '.join(f'{cell:,}' if isinstance(cell, int) else _plain(str(cell)) for cell in cells)} |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
