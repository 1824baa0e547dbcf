"""The versions of the features. A new one is added here, beside the old."""

import copyreg

from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.v1.encode import FEATURES as VERSION_1
from rummy500.agents.features.v2.encode import FEATURES as VERSION_2
from rummy500.env.errors import Rummy500Error, as_whole_number, shown
from rummy500.env.rules import Rules

FEATURE_SETS = {features.version: features for features in (VERSION_1, VERSION_2)}


def feature_set(version: object) -> FeatureSet:
    number = as_whole_number(version)
    if number is None or number not in FEATURE_SETS:
        known = " or ".join(map(str, FEATURE_SETS))
        raise Rummy500Error(f"There is no feature version {shown(version)}. Use {known}, or upgrade rummy500.")
    return FEATURE_SETS[number]


def default_version(*tables: Rules) -> int:
    """The version to use where none is given: 1, unless a table has one of the house rules that only 2 shows."""
    unseen = any(rules.top_must_be_laid or rules.top_only or rules.aces != "high_or_low" for rules in tables)
    return VERSION_2.version if unseen else VERSION_1.version


def chosen_version(version: int | None, rules: Rules) -> int:
    """The version that a user gave, or for None the default under these rules."""
    return default_version(rules) if version is None else feature_set(version).version


# Compiled functions cannot be sent to another process, so a version is pickled as its number.
copyreg.pickle(FeatureSet, lambda features: (feature_set, (features.version,)))
