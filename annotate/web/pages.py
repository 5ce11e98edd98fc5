"""What every page of a project shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from annotate.errors import NotFound, Refused
from annotate.models import Member, Role
from annotate.queries.access import membership

View = Callable[..., HttpResponseBase]


def project_page(role: Role) -> Callable[[View], View]:
    """Turns `view(request, member, ...)` into a view of `<slug>` that members from `role` up may open."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            response = view(request, membership(signed_in(request), slug, role), **arguments)
            add_never_cache_headers(response)
            return response

        return guarded

    return guard


def show(request: HttpRequest, member: Member, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"member": member, "project": member.project, **context})


def signed_in(request: HttpRequest) -> User:
    """`LoginRequiredMiddleware` has turned everyone else away."""
    return cast(User, request.user)


def posted(request: HttpRequest) -> QueryDict | None:
    """What binds a form: None, unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def page_asked(request: HttpRequest, rows: Any, size: int) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def public_address(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Shows an action's refusal on the form that asked for it, which keeps what was typed."""
    try:
        yield
    except NotFound:
        raise
    except Refused as refusal:
        form.add_error(None, str(refusal))
