"""Narrows a search of posts' text by their signatures. The text itself always has the last word."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from annotate.models import Item, Post, Signatures
from annotate.queries.prepared import among, end_id, prepared
from annotate.signatures import BLOCK, bits_of, ids_in

_MOST_BITS = 12  # More would rule out hardly any further post.
# A word that is in more posts than this fills a page sooner if posts are simply read in order.
_MOST_PER_BLOCK = BLOCK // 50
_MOST_LISTED = 20_000
_MOST_UNSIGNED = 5


def with_words(items: QuerySet[Item], terms: Collection[str], also: Collection[int] = ()) -> QuerySet[Item]:
    """Those whose post holds every folded term, or has one of the ids in `also`."""

    def holding(prefix: str) -> Q:
        return Q(*((f"{prefix}folded__contains", term) for term in terms)) | Q((f"{prefix}pk__in", also))

    if (few := shortlist(terms)) is None:
        return items.filter(holding("post__"))
    posts = Post.objects.filter(few | Q(pk__in=also), holding(""))
    return items.filter(pk__in=Item.objects.filter(post__in=posts).values("pk"))


def whole_blocks() -> range:
    """Those that no new post can fall in."""
    return range(end_id(Post, last=False) // BLOCK, end_id(Post) // BLOCK)


def shortlist(terms: Collection[str]) -> Q | None:
    """A few posts, among which are all that hold every folded term. None if it would have to be many."""
    blocks, bits = whole_blocks(), sorted({bit for term in terms for bit in bits_of(term)})[:_MOST_BITS]
    having: dict[int, int] = {}
    for block, posts in _stored(list(blocks), bits):
        having[block] = having.get(block, -1) & int.from_bytes(posts, "little")
    unsigned = [block for block in blocks if block not in having]
    count = sum(posts.bit_count() for posts in having.values())
    if len(unsigned) >= min(len(having), _MOST_UNSIGNED) or count > min(_MOST_LISTED, _MOST_PER_BLOCK * len(having)):
        return None
    listed = [each for block, posts in having.items() if posts for each in ids_in(block, posts)]
    # Each range is closed, or SQLite would expect it to hold most posts, and read them all.
    ranges = (Q(pk__range=ids_of(block)) for block in [*unsigned, blocks.stop])
    return Q(*ranges, pk__in=among(listed), _connector=Q.OR)


def ids_of(block: int) -> tuple[int, int]:
    """The first and the last."""
    return block * BLOCK, (block + 1) * BLOCK - 1


@prepared
def _stored(blocks: list[int], bits: list[int]) -> QuerySet[Signatures, tuple[int, bytes | memoryview]]:
    return Signatures.objects.filter(block__in=blocks, bit__in=bits).values_list("block", "posts")
