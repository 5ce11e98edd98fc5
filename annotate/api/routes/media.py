"""Pictures and video."""

from typing import TypedDict, Unpack

from django.core.files.uploadedfile import UploadedFile
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.request import Request

from annotate.actions import captions, media_uploads
from annotate.api.paging import Page, Paging
from annotate.api.ranges import send
from annotate.api.routing import route
from annotate.api.shapes import Id, expose
from annotate.errors import NotFound
from annotate.models import Attachment, MediaSettings, MediaUpload, Member, Role
from annotate.queries.captions import media_settings
from annotate.queries.context import item_in_view
from annotate.queries.media import Counts, medium_of
from annotate.queries.media_status import MediaStatus, media_status


class MediaChoices(TypedDict):
    distressing: bool
    captioning: bool
    model: str
    prompt: str
    explaining: bool
    explanation_prompt: str


expose(MediaSettings, " ".join(MediaChoices.__annotations__))
expose(MediaUpload, "id name created_at stored failed error")
expose(Attachment, "name problem")
expose(Counts, " ".join(Counts._fields), called="MediaCounts")


@route("GET", "items/<int:item_id>/media/<int:medium_id>/", Role.ANNOTATOR, name="medium")
def get_medium(member: Member, request: Request, item_id: Id, medium_id: Id, frame: str = "") -> HttpResponseBase:
    """A JPEG or a WebM clip that the server encoded, for whoever may see the item. It honours `Range`."""
    medium = medium_of(member.project, item_in_view(member, item_id)[0], medium_id)
    try:
        if not frame:
            return send(request, medium.file, "image/jpeg" if medium.seconds is None else "video/webm")
        return send(request, {str(each.number): each for each in medium.frames.all()}[frame].file, "image/jpeg")
    except (KeyError, FileNotFoundError):
        raise NotFound(_("There is no such file.")) from None


@route("GET", "media/", Role.LEAD)
def get_media_status(member: Member) -> MediaStatus:
    """How many files are stored and captioned, with the first that are unusable or missing."""
    return media_status(member.project)


@route("GET", "media/settings/", Role.LEAD)
def get_media_settings(member: Member) -> MediaSettings:
    """Whether media are blurred at first, and how they are captioned."""
    return media_settings(member.project)


@route("PATCH", "media/settings/", Role.LEAD)
def change_media_settings(member: Member, **changes: Unpack[MediaChoices]) -> MediaSettings:
    """Only an administrator can change the `model`. With another model or prompt, every caption is written again."""
    captions.configure_media(member.user, member.project, **changes)
    return media_settings(member.project)


@route("GET", "media/uploads/", Role.LEAD)
def list_media_uploads(member: Member, paging: Paging) -> Page[MediaUpload]:
    """Newest first."""
    return paging.by_id(member.project.media_uploads.all(), newest_first=True)


@route("POST", "media/uploads/", Role.LEAD)
def upload_media(member: Member, files: list[UploadedFile[bytes]]) -> None:
    """Takes pictures, clips and zips of them. A job gives each to the posts that name it."""
    media_uploads.receive(member.user, member.project, files)
