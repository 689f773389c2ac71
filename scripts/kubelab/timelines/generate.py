"""Write the scenarios of a timeline suite; record-timelines adds what is expected of them."""

from __future__ import annotations

import argparse
from pathlib import Path

from kubelab.timelines import eviction_stories, plugin_stories, queue_stories, volume_stories
from kubelab.timelines.mixes import mixes

DESIGNED = {
    "requeue": plugin_stories.STORIES + queue_stories.STORIES,
    "requeue-volumes": volume_stories.STORIES,
    "eviction": eviction_stories.STORIES,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "suite",
        choices=[*DESIGNED, "mixes"],
        help="a designed suite, or random mixes for `requeue`",
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="of the mixes")
    parser.add_argument("--count", type=int, default=20, help="of the mixes")


def run(args: argparse.Namespace) -> int:
    args.folder.mkdir(parents=True, exist_ok=True)
    for story in DESIGNED.get(args.suite) or mixes(args.seed, args.count):
        (args.folder / f"{story.name}.yaml").write_text(story.scenario())
    return 0
