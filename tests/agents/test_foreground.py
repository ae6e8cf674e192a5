"""When a job that has run for a while is searched for an agent again."""

import os
from types import SimpleNamespace

from tuios_py.config.options import Daemon
from tuios_py.daemon.core import foreground


def test_a_job_is_searched_again_only_when_it_or_the_manifests_change(monkeypatch):
    world = SimpleNamespace(now=100, manifests={}, members=[os.getpid()], searches=[])
    monkeypatch.setattr(foreground, "time", SimpleNamespace(monotonic=lambda: world.now))
    monkeypatch.setattr(foreground, "manifests", lambda: world.manifests)
    monkeypatch.setattr(foreground, "members_of", lambda group: world.members)
    monkeypatch.setattr(foreground, "find_agent", lambda *_: world.searches.append(world.now))
    watched, pane = foreground.Foreground(), SimpleNamespace(foreground_group=os.getpid())
    for change in ({}, {}, {"manifests": {"new": None}}, {}, {"members": []}):
        vars(world).update(change)
        watched.identify(pane, "tool", Daemon())
        world.now += 10
    assert world.searches == [100, 120, 140]
