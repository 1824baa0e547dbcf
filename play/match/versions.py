"""The champion's versions at the table.

A match is saved with a label like `champion-v1` or `search-v1`. People see the newest as `champion` or `search`.
"""

from rummy500.agents.names import CHAMPION
from rummy500.agents.trained import weights as champions
from rummy500.agents.trained.search import DEFAULT_ROLLOUTS

SEARCH = "search"


def _search_label(champion: str) -> str:
    return SEARCH + champion.removeprefix(CHAMPION)


def _newest() -> dict[str, str]:
    champion = champions.CHAMPIONS[-1]
    return {CHAMPION: champion, SEARCH: _search_label(champion)}


def versioned_names() -> dict[str, str]:
    """For each label with a version, its name for `load_agent` and for records."""
    searches = {_search_label(name): f"{SEARCH}:{DEFAULT_ROLLOUTS}:{name}" for name in champions.CHAMPIONS}
    return {name: name for name in champions.CHAMPIONS} | searches


def with_version(label: str) -> str:
    return _newest().get(label, label)


def full_name(label: str) -> str:
    return versioned_names().get(with_version(label), label)


def shown_label(name: str) -> str:
    """From a label with a version, or a full name. Any other comes back as it is."""
    label = next((label for label, full in versioned_names().items() if full == name), name)
    return next((plain for plain, newest in _newest().items() if newest == label), label)
