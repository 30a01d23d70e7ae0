"""Prints docs/parameters.md."""

import itertools
import json

from latentstream_ros.config import SETTINGS, Config

print("""# Parameters

Each setting is a ROS parameter, a launch argument and, where it applies to replay, a flag such as
`--sample-rate`. A launch argument or flag overrides the parameter file (`params_file:=`,
`--params-file`). Settings are read at start, and an unknown name or a bad value is an error.
`make docs` writes this page from `latentstream_ros/config.py`.""")
for group, settings in itertools.groupby(SETTINGS.values(), lambda setting: setting.group):
    print(f"\n## {getattr(Config, group).__doc__}\n")
    print("| Name | Default | Allowed | Meaning |\n| --- | --- | --- | --- |")
    for each in settings:
        print(f"| `{each.name}` | `{json.dumps(each.default)}` | {each.allowed} | {each.about} |")
