"""YAML in flow style, so that a scenario has one line per object or event."""

import json
import sys

import yaml


def one_line(value: object) -> str:
    unshared = json.loads(json.dumps(value))  # values that appear twice would become anchors
    # Inside a list, a lone scalar gets no end-of-document marker.
    text = yaml.safe_dump([unshared], default_flow_style=True, sort_keys=False, width=sys.maxsize)
    return str(text).strip()[1:-1]
