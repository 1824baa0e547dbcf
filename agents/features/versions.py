"""The versions of the features. A new one is added here, beside the old."""

from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.v1.encode import FEATURES as VERSION_1
from rummy500.agents.features.v2.encode import FEATURES as VERSION_2
from rummy500.env.errors import Rummy500Error, shown
from rummy500.env.rules import Rules

FEATURE_SETS = {features.version: features for features in (VERSION_1, VERSION_2)}


def feature_set(version: object) -> FeatureSet:
    if type(version) is not int or version not in FEATURE_SETS:
        known = " or ".join(map(str, FEATURE_SETS))
        raise Rummy500Error(f"There is no feature version {shown(version)}. Use {known}, or upgrade rummy500.")
    return FEATURE_SETS[version]


def default_version(*tables: Rules) -> int:
    """The oldest version that sees every rule in force at these tables. Version 1 has no columns for three of them."""
    unseen = any(rules.top_must_be_laid or rules.top_only or rules.aces != "high_or_low" for rules in tables)
    return VERSION_2.version if unseen else VERSION_1.version
