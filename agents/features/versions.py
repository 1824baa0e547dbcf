"""The versions of the features. A new one is added here, beside the old."""

from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.v1.encode import FEATURES as VERSION_1
from rummy500.agents.features.v2.encode import FEATURES as VERSION_2
from rummy500.env.errors import Rummy500Error, shown

FEATURE_SETS = {features.version: features for features in (VERSION_1, VERSION_2)}


def feature_set(version: object) -> FeatureSet:
    if type(version) is not int or version not in FEATURE_SETS:
        known = " or ".join(map(str, FEATURE_SETS))
        raise Rummy500Error(f"There is no feature version {shown(version)}. Use {known}, or upgrade rummy500.")
    return FEATURE_SETS[version]
