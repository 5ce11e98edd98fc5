from annotate.actions.handing import next_items
from annotate.kinds import all_kinds
from annotate.management.commands import demo
from annotate.models import Project
from tests.scenes import client_of
from tests.teams import figures


def test_every_kind_has_a_sample_with_work_to_do_and_agreement_to_show(db):
    for _ in range(2):
        visitor = demo.Command().newcomer()
    projects = list(Project.objects.all())
    assert sorted(project.kind_name for project in projects) == sorted(all_kinds())
    for project in projects:
        member = project.members.get(user=visitor)
        assert next_items(member).holds, project
        assert project.decided_count > 20 and project.disputed_count and figures(project), project
        assert [event.synthetic for event in project.events.all()] == [True]
        assert not any(each.user.has_usable_password() for each in project.members.all())
    home = client_of(member).get("/").text
    assert 'id="welcome"' in home
    assert "dispute" in home
