"""The addresses, whose trailing slashes are exactly as the clients send them."""

from django.urls import path, register_converter
from django.urls.converters import StringConverter

from annotate.api.studio import backend, projects, tasks


class Digits(StringConverter):
    """They stay a string, since a slug can begin with zeros."""

    regex = "[0-9]{1,80}"


register_converter(Digits, "digits")

urlpatterns = [
    path("version/", projects.about, name="studio-version"),
    path("current-user/whoami", projects.whoami, name="studio-whoami"),
    path("projects/", projects.projects, name="studio-projects"),
    path("projects/<digits:digits>/", projects.by_digits, name="studio-project"),
    path("projects/<int:number>/export", projects.export, name="studio-export"),
    path("projects/<int:number>/import", tasks.import_many, name="studio-import"),
    path("tasks/", tasks.tasks, name="studio-tasks"),
    path("tasks/<int:task_id>/", tasks.task, name="studio-task"),
    path("tasks/<int:task_id>/annotations/", tasks.annotations, name="studio-annotations"),
    path("predictions/", tasks.predictions, name="studio-predictions"),
    path("ml/<slug:slug>/health", backend.Health.as_view(), name="studio-health"),
    path("ml/<slug:slug>/setup", backend.Setup.as_view(), name="studio-setup"),
    path("ml/<slug:slug>/predict", backend.Predict.as_view(), name="studio-predict"),
    path("ml/<slug:slug>/webhook", backend.Webhook.as_view(), name="studio-webhook"),
]
