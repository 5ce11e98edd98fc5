"""What a kind provides. Queueing, overlap, adjudication and the dashboard are written once, against this."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, NotRequired, TypedDict

from django_stubs_ext import StrOrPromise

from annotate.errors import Refused
from annotate.kinds.findings import Findings
from annotate.kinds.nouns import POST
from annotate.kinds.options import Option, Value
from annotate.kinds.scoreboard import Scoreboard
from annotate.kinds.teams import TeamPreset
from annotate.wording import gettext as _

# Suggestions, annotations and decisions all hold one of these. Its shape is the kind's own.
Answer = dict[str, Any]
# The part of a post that an item is about: its "start", "end", "text" and "type".
Subject = Mapping[str, Any]


def quoted(subject: Subject, text: str) -> dict[str, Any]:
    """The subject quoting from this text, which is the post's own or its masked form."""
    return {**subject, "text": text[subject["start"] : subject["end"]]}


class Label(TypedDict):
    code: str  # What answers store; it never changes.
    name: str
    key: str  # One letter or digit, or empty.
    description: NotRequired[str]  # What it covers, for annotators and for a model that has no labels yet.
    bearing: NotRequired[str]  # On an event's impact: "strong", "weak" or "none".


@dataclass(frozen=True)
class Preset:
    labels: list[Label]
    guideline: str
    options: Mapping[str, Value] = field(default_factory=dict)
    language: str = ""  # A new event in this language starts with it.
    held_back: Sequence[str] = ()  # The codes that a new event's sieve does not let through.


class Tab(NamedTuple):
    """A page that only one kind's projects have."""

    route: str
    title: StrOrPromise
    role: str = "lead"  # The least that may open it: "annotator", "reviewer" or "lead".
    under: str = ""  # "data" or "model" puts it with the other such pages, and not in a tab of its own.


class Unit(NamedTuple):
    """One labelled thing in an answer, such as a mention."""

    key: str  # Equal in two answers to an item when they label the same thing.
    name: str  # Equal wherever in an event the same thing is named. Its words stand in the folded post.
    label: str
    wording: str  # The name as the post writes it.


@dataclass(frozen=True)
class Comparison:
    """How two answers to an item differ, as counts that add up over items."""

    units: int  # In both answers together.
    exact: int  # Those that the other answer has too, whatever their label.
    overlapping: int  # Those that overlap one of the other answer's.
    same: int  # Those that the other answer has too, with the same label.

    @property
    def identical(self) -> bool:
        return self.same == self.units

    @property
    def score(self) -> float:
        """From 0 to 1. The right thing with the wrong label earns half."""
        return (self.exact + self.same) / (2 * self.units) if self.units else 1.0


@dataclass(frozen=True)
class Opinion:
    """One person's answer, as a merge rule sees it."""

    answer: Answer
    trust: float
    reliability: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Ballot:
    """All that a merge rule may use to settle one item."""

    text: str
    opinions: Sequence[Opinion]
    rule: str
    label_names: Mapping[str, str]  # By code.
    usual_labels: Callable[[str], Mapping[str, int]]  # How often the event's answers give a name each label.


@dataclass(frozen=True)
class Merged:
    answer: Answer | None  # None when the rule declines.
    reasons: list[str]  # Sentences for the item's page: how it was settled, or why it was not.


class Namesake(NamedTuple):
    """One of the items that name the same thing."""

    subject: Subject
    suggestion: Answer | None


@dataclass(frozen=True, kw_only=True)
class ShareRule:
    """How one item's decision settles its namesakes."""

    # (answer, the item's subject) -> the ids of the items that it leaves out, or None if it is not offered to any.
    exceptions: Callable[[Answer, Subject], Collection[int] | None]
    # (the item answered, its answer if it has one yet, another item) -> whether a person should look at the other.
    doubtful: Callable[[Namesake, Answer | None, Namesake], bool]
    # (answer, another item's subject) -> that item's answer.
    copy: Callable[[Answer, Subject], Answer]


class Fix(NamedTuple):
    old: Subject | None  # None for one that was missed.
    new: Subject


@dataclass(frozen=True, kw_only=True)
class FeedRule:
    """How the feed's answers become items, and how fixes go back."""

    subjects: Callable[[Answer], list[Subject]]  # Of one of the feed's answers.
    fixes: Callable[[Answer, Subject], list[Fix]]  # (this kind's answer, its item's subject)
    amend: Callable[[Answer, Fix], Answer]  # One of the feed's answers, with the fix.


@dataclass(frozen=True, kw_only=True)
class Kind:
    title: StrOrPromise
    noun: StrOrPromise = POST.one  # What pages call an item.
    nouns: StrOrPromise = POST.many
    # The kind whose decisions mark this one's subjects. Empty if items are whole posts.
    fed_by: str = ""
    feed_rule: FeedRule | None = None
    # Answers hold a "place", so items have a context, and the project has a gazetteer.
    uses_places: bool = False
    # Its items are judged against their event's onset, sites or zones, so it follows changes and its editor has a map.
    reads_event: bool = False
    # The name of its learner's `score`, if its encoder is fine-tuned. That module is then a `tuning_plan.TunedKind`.
    tuned_by: StrOrPromise = ""
    reads_links: bool = False  # A post with no position takes that of a place which another project linked in it.
    context: str = ""  # The API route that gives whatever else the editor shows of an item.
    explains: bool = False  # Its learner is `learning.categories.explanation.Explicable`, so people can ask "Why?".
    # An item is one author in one event: `Item.author`, with their first post. No page shows a handle or a post's id.
    by_author: bool = False
    reads_captions: bool = False  # Its questions hold what a model saw in a post's pictures, so captions are written.
    share_rule: ShareRule | None = None
    question: str = "text"  # The module of `queries.asking` that puts an item to the learner.
    options: Mapping[str, Option] = field(default_factory=dict)  # No name may be that of a field of `Project`.
    tabs: Sequence[Tab] = ()
    # The options that are set -> the kind as they make it, where they change what an answer is.
    variant: Callable[[Mapping[str, Any]], "Kind"] | None = None
    presets: Mapping[str, Preset]  # The first is the default.
    team_presets: Mapping[str, TeamPreset]
    merge_rules: Mapping[str, StrOrPromise]  # The titles of those that `merge` knows, by `Project.MergeRule`.
    scoreboard: Scoreboard
    closed_labels: bool = True  # A unit's label is one of the project's, so labels can be confused.
    named: bool = False  # Units are names that recur through an event, so a name's label can be ruled on.
    loosely: StrOrPromise = (
        ""  # What is judged when units' labels are left aside, if silver can be asked for on that alone.
    )
    fixed_labels: bool = False  # The code relies on its codes, so a lead can reword labels but not add or remove any.
    types_spans: bool = False  # Its labels are the "type" of a span, so their codes go into tags such as B-CITY.
    editor: str  # Its module, among the static files. The folder NAME/static is served as kinds/NAME.
    # (answer as sent, text, label codes) -> the answer to store. Raises `Refused` with the reason.
    validate: Callable[[object, str, Collection[str]], Answer]
    # (answer, text) -> the answer quoting from this text, which is the post's own or its masked form.
    requote: Callable[[Answer, str], Answer] = lambda answer, text: answer
    # A stored answer -> the same as an editor or a model would give it, without an imported file's repeats.
    tidy: Callable[[Answer], Answer]
    # (text, answer, label names by code, keys of units to set apart) -> the marked post as escaped HTML.
    render: Callable[[str, Answer, Mapping[str, str], Collection[str]], str]
    units: Callable[[Answer], list[Unit]]
    compare: Callable[[Answer, Answer], Comparison]
    merge: Callable[[Ballot], Merged]
    # (answer, a unit's name, label code) -> the answer with that label on every unit of that name.
    relabel: Callable[[Answer, str, str], Answer] = lambda answer, name, label: answer
    # (right answer, text, label codes, randomness, candidates) -> a plausible wrong one, or None if there is none.
    spoil: Callable[[Answer, str, Sequence[str], Random, Sequence[Any]], Answer | None]
    # (a gold question's key, its subject) -> the key without anything that only a person would have given.
    disguise: Callable[[Answer, Subject], Answer] = lambda answer, subject: answer
    # An answer -> how sure its author was, from 1 to 3. None if answers do not say.
    confidence: Callable[[Answer], int] | None = None
    # A suggestion -> the same, with any sentence that its model wrote in the reader's language.
    retell: Callable[[Answer], Answer] = lambda suggestion: suggestion
    # A subject -> what `render` takes to mark it while it has no answer.
    unanswered: Callable[[Any], Answer] | None = None
    # (answer, label names by code) -> what a reviewer should know beyond `render`, as (title, text) rows.
    details: Callable[[Answer, Mapping[str, str]], list[tuple[str, str]]] = lambda answer, names: []
    # Two answers that differ -> a sentence on how far.
    contrast: Callable[[Answer, Answer], str] | None = None
    # Where a file's row holds a label without being told, the likeliest first.
    label_columns: Sequence[str] = ()
    # (that field's value, all the row's other fields, the project's labels) -> an answer, or None if it gives none.
    # Raises `Refused` with the reason.
    from_cell: Callable[[Any, Mapping[str, Any], Sequence[Label]], Answer | None] | None = None
    # All of a file's values of that field -> a `from_cell` for that file, where one value alone is ambiguous.
    from_column: Callable[[Iterable[Any]], Callable[..., Answer | None]] | None = None
    preset_for: Callable[[Iterable[Any]], Preset] | None = None  # A file's values of that field -> a label set for it.
    # An answer -> its fields in the `jsonl` and `csv` exports. With no answer, the same fields, empty.
    # A kind that labels whole posts has this and `from_cell`, or else its answers are `mentions.spans`.
    cells: Callable[[Answer | None], dict[str, Any]] | None = None
    # (a suggestion, the model's confidence) -> what `predict` writes of it.
    for_file: Callable[[Answer, float], Answer] = lambda answer, chance: answer
    withhold: Callable[[Answer], Answer] = lambda answer: answer  # What a pseudonymised export may keep of an answer.
    # (a decision or a suggestion, the suggestion's `Item.options`, label codes) -> how surely the post is wanted by
    # someone who wants those labels, from 0 to 1. A project of a kind that has this can sift posts for another.
    strength: Callable[[Answer, Sequence[Mapping[str, Any]] | None, Collection[str]], float] | None = None
    # (a decision or a suggestion, its item's subject) -> what it tells the event's map.
    findings: Callable[[Answer, Subject], Findings] = lambda answer, subject: Findings()
    tells: str = ""  # The field of `Findings` that it fills. With none, not even its posts are on the map.

    @property
    def stylesheet(self) -> str:
        return f"{self.editor.removesuffix('.js')}.css"

    @property
    def has_grid(self) -> bool:
        return any(tab.route == "grid" for tab in self.tabs)

    @property
    def has_map(self) -> bool:
        return self.uses_places or self.reads_event

    @property
    def first_preset(self) -> Preset:
        return next(iter(self.presets.values()))

    def under(self, options: Mapping[str, Any]) -> "Kind":
        return self.variant(options) if self.variant else self

    def preset(self, name: str) -> Preset:
        if name not in self.presets:
            raise Refused(_("Choose one of the presets: {presets}.").format(presets=", ".join(self.presets)))
        return self.presets[name]

    def team_preset(self, name: str) -> TeamPreset:
        if name not in self.team_presets:
            raise Refused(_("Choose one of the presets: {presets}.").format(presets=", ".join(self.team_presets)))
        return self.team_presets[name]
