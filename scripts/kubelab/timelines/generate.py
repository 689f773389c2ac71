"""Write the scenarios of a timeline suite; record-timelines adds what is expected of them."""

from __future__ import annotations

import argparse
from pathlib import Path

from kubelab.timelines import (
    eviction_stories,
    plugin_stories,
    preemption_stories,
    queue_stories,
    taint_stories,
    volume_stories,
)
from kubelab.timelines.device_mixes import device_mixes
from kubelab.timelines.drain_mixes import drain_mixes
from kubelab.timelines.mixes import mixes
from kubelab.timelines.story import Story

DESIGNED = {
    "requeue": plugin_stories.STORIES + queue_stories.STORIES,
    "requeue-volumes": volume_stories.STORIES,
    "requeue-taints": taint_stories.STORIES,
    "requeue-preemption": preemption_stories.STORIES,
    "eviction": eviction_stories.STORIES,
}
#: Each takes a seed and a count.
RANDOM = {"mixes": mixes, "drains": drain_mixes, "requeue-devices": device_mixes}


def write_stories(stories: list[Story], folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{story.name}.yaml" for story in stories]
    for story, path in zip(stories, paths):
        path.write_text(story.scenario())
    return paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("suite", choices=[*DESIGNED, *RANDOM])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="of a random suite")
    parser.add_argument("--count", type=int, default=20, help="of a random suite")


def run(args: argparse.Namespace) -> int:
    stories = DESIGNED.get(args.suite) or RANDOM[args.suite](args.seed, args.count)
    write_stories(stories, args.folder)
    return 0
