"""Posts that share a picture or a clip, and so belong in one split."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations

from annotate.models import Project
from annotate.queries.media import attachments_in

# Two hashes this near have one of four quarters in common, so only those that do are compared.
_NEAR = 3
_QUARTERS = range(0, 16, 4)


def media_groups(project: Project) -> dict[int, int]:
    """For each post with media, the least id among the posts joined to it by a shared file or frame.

    A copy that was scaled or compressed again counts as the same, and so does a still from a clip.
    """
    rows = attachments_in(project).exclude(medium=None).values_list("post", "medium", "medium__frames__likeness")
    posts: defaultdict[Hashable, list[int]] = defaultdict(list)
    for post, medium, likeness in rows.iterator():
        posts[medium].append(post)
        if likeness:
            posts[likeness].append(post)
    alike = defaultdict(list)
    for likeness in posts:
        if isinstance(likeness, str):
            for start in _QUARTERS:
                alike[start, likeness[start : start + 4]].append((int(likeness, 16), posts[likeness][0]))
    near = [
        (post, other_post)
        for bucket in alike.values()
        for (one, post), (other, other_post) in combinations(bucket, 2)
        if (one ^ other).bit_count() <= _NEAR
    ]
    return _joined([*posts.values(), *near])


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
