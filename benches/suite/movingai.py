"""Mazes from the maps of the MovingAI grid benchmarks (N. Sturtevant, 2012; R. Stern and others,
2019). The maps are not part of this repository."""

import random
from pathlib import Path

from mazes import Case, Position, distances, is_open, with_ends

PASSABLE = ".GS"


def case(path: Path) -> Case:
    """S and D lie at seeded places in the largest open region. T is the bound from its colours."""
    lines = path.read_text().split()
    rows = lines[lines.index("map") + 1 :]
    maze = ["".join("." if cell in PASSABLE else "X" for cell in row) for row in rows]
    seen: set[Position] = set()
    largest: list[Position] = []
    for at in ((row, column) for row in range(len(maze)) for column in range(len(maze[0]))):
        if at not in seen and is_open(maze, *at):
            region = list(distances(maze, at))
            seen.update(region)
            largest = max(largest, region, key=len)
    start, door = random.Random(path.stem).sample(largest, 2)
    own = sum((sum(at) - sum(start)) % 2 == 0 for at in largest)
    other = len(largest) - own
    ends_on_own = (sum(door) - sum(start)) % 2 == 0
    bound = 2 * min(own - 1, other) if ends_on_own else 2 * min(own, other) - 1
    return with_ends(maze, start, door), bound
