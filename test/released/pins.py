"""Parametrises tests over the releases' folders."""

import json
from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def read_pins(release, topic):
    return json.loads((release / f"{topic}.json").read_text())


def each_pin(topic):
    return pytest.mark.parametrize("release, name, pin", [
        pytest.param(release, name, pin, id=f"{release.name}-{name}") for release in RELEASES
        for name, pin in read_pins(release, topic).items()])
