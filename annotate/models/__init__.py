"""Fields and constraints. Behaviour lives in `actions` and `queries`."""

from annotate.models.answers import Annotation as Annotation
from annotate.models.answers import Decision as Decision
from annotate.models.answers import PastDecision as PastDecision
from annotate.models.answers import Revision as Revision
from annotate.models.items import CHECKS as CHECKS
from annotate.models.items import Hold as Hold
from annotate.models.items import Item as Item
from annotate.models.items import Reason as Reason
from annotate.models.jobs import Change as Change
from annotate.models.jobs import Job as Job
from annotate.models.jobs import Queue as Queue
from annotate.models.jobs import Worker as Worker
from annotate.models.people import ApiToken as ApiToken
from annotate.models.people import Invitation as Invitation
from annotate.models.people import Member as Member
from annotate.models.people import Role as Role
from annotate.models.people import SignInLink as SignInLink
from annotate.models.posts import Event as Event
from annotate.models.posts import Post as Post
from annotate.models.projects import Project as Project
from annotate.models.tallies import Contribution as Contribution
from annotate.models.tallies import Tally as Tally
from annotate.models.versions import ModelVersion as ModelVersion
