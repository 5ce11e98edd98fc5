from learning.links.searches import Searches
from tests.places import Atlas, place

DERNA, CAMP = place("Derna", 32.8, 22.6), place("Hill camp", 32.7, 22.5)


def test_a_new_place_renews_only_the_searches_that_could_find_it():
    searches = Searches(Atlas(DERNA))
    assert [len(searches.matches(text, ())) for text in ("Derna", "hill camp")] == [1, 0]
    searches.extend(Atlas(CAMP), [CAMP["name"]])
    assert [searches.matches(text, ())[0].place for text in ("Derna", "hill camp")] == [DERNA, CAMP]
