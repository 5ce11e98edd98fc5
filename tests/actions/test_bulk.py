import gc

from annotate.actions.bulk import collecting_seldom


def test_overlapping_imports_leave_the_collector_as_it_was():
    usual, first, second = gc.get_threshold(), collecting_seldom(), collecting_seldom()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
