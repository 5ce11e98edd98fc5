"""The settings of the classifier. A web process shows them, so they are apart from the learner."""

from annotate.kinds.options import Option
from annotate.wording import gettext_lazy

TRAINING_OPTIONS = {
    "cleaning": Option(
        gettext_lazy("Place names, hashtags and stop words"),
        "auto",
        gettext_lazy("A model can lean on these instead of on what a post says. Annotators always see the whole post."),
        choices={
            "auto": gettext_lazy("Removed if validation shows that it helps"),
            "keep": gettext_lazy("Kept"),
            "remove": gettext_lazy("Removed"),
        },
    ),
    "frame_share": Option(
        gettext_lazy("Share of a clip's keyframes that a label needs"),
        0.5,
        gettext_lazy("With one label a post, a clip that falls short takes the last label in the list."),
        maximum=1,
    ),
}
