"""Posts that share a picture or a clip, and so belong in one split."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from django.db.models import Exists, OuterRef

from annotate.models import Attachment, Item, Post, Project

# Two hashes this near have one of four quarters in common, so only those that do are compared.
_NEAR = 3
_QUARTERS = range(0, 16, 4)


def media_groups(*projects: Project) -> dict[int, int]:
    """For each post with media, the least id among the posts joined to it by a shared file or frame.

    A copy that was scaled or compressed again counts as the same, and so does a still from a clip.
    """
    theirs = Post.objects.filter(pk=OuterRef("post"), event__projects__in=projects)
    stored = Attachment.objects.filter(Exists(theirs), medium__isnull=False)
    rows = stored.values_list("post", "medium", "medium__frames__likeness")
    posts: defaultdict[int | str | None, list[int]] = defaultdict(list)
    for post, medium, likeness in rows.iterator():
        posts[medium].append(post)
        if likeness:
            posts[likeness].append(post)
    alike = defaultdict(list)
    for mark, own in posts.items():
        if isinstance(mark, str):
            for start in _QUARTERS:
                alike[start, mark[start : start + 4]].append((int(mark, 16), own[0]))
    near = [
        (post, other_post)
        for bucket in alike.values()
        for (one, post), (other, other_post) in combinations(bucket, 2)
        if (one ^ other).bit_count() <= _NEAR
    ]
    return _joined([*posts.values(), *near])


def items_sharing_media(projects: Sequence[Project], item_ids: Iterable[int]) -> set[int]:
    """The projects' items that are in a group with any of these. A model judged on these must not learn them."""
    groups = media_groups(*projects)
    items = Item.objects.filter(project__in=projects).values_list("pk", "post").iterator() if groups else ()
    group_of = {item: groups[post] for item, post in items if post in groups}
    touched = {group_of[item] for item in item_ids if item in group_of}
    return {item for item, group in group_of.items() if group in touched}


def _joined(sets: Iterable[Sequence[int]]) -> dict[int, int]:
    parents: dict[int, int] = {}

    def root(post: int) -> int:
        while (parent := parents.setdefault(post, post)) != post:
            parents[post] = parents[parent]
            post = parent
        return post

    for members in sets:
        roots = set(map(root, members))
        parents.update(dict.fromkeys(roots, min(roots)))
    return {post: root(post) for post in parents}
