"""The settings of the classifier. A web process shows them, so they are apart from the learner."""

from annotate.kinds.options import Option

TRAINING_OPTIONS = {
    "cleaning": Option(
        "Place names, hashtags and stop words",
        "auto",
        "A model can lean on these instead of on what a post says. Annotators always see the whole post.",
        choices={"auto": "Removed if validation shows that it helps", "keep": "Kept", "remove": "Removed"},
    ),
    "frame_share": Option(
        "Share of a clip's keyframes that a label needs",
        0.5,
        "With one label a post, a clip that falls short takes the last label in the list.",
        maximum=1,
    ),
}
