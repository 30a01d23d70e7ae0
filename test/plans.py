"""Plans with any values of the right types, whether or not they make sense."""

import dataclasses

from hypothesis import strategies as st

from latentstream_ros.plan import OPERATIONS, Plan

_TEXT = st.text('aZé猫🐈 ",\\\n', max_size=8).map(str.strip)
_VALUES = {
    str: _TEXT,
    bool: st.booleans(),
    int: st.integers(-1, 10**6),
    float: st.floats(0, 1e9),
    tuple[str, ...]: st.lists(_TEXT, max_size=3).map(tuple),
}
_FIELDS = {field.name: _VALUES[field.type] for field in dataclasses.fields(Plan)}
PLANS = st.builds(Plan, **_FIELDS | {"op": st.sampled_from(list(OPERATIONS))})
