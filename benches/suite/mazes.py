"""Contest text, and a checker of walks that owes the product nothing."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

Position = tuple[int, int]
Maze = list[str]
Case = tuple[Maze, int]

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def read(path: Path) -> list[Case]:
    words, cases = iter(path.read_text().split()), []
    while rows := int(next(words, "0")):
        _, steps = next(words), int(next(words))
        cases.append(([next(words) for _ in range(rows)], steps))
    return cases


def text(cases: Iterable[Case]) -> str:
    blocks = (f"{len(maze)} {len(maze[0])} {steps}\n" + "\n".join(maze) for maze, steps in cases)
    return "\n".join([*blocks, "0 0 0\n"])


def find(maze: Maze, mark: str) -> Position:
    return divmod("".join(maze).index(mark), len(maze[0]))


def with_ends(maze: Maze, start: Position, door: Position) -> Maze:
    rows = [list(row) for row in maze]
    rows[start[0]][start[1]], rows[door[0]][door[1]] = "S", "D"
    return ["".join(row) for row in rows]


def is_open(maze: Maze, row: int, column: int) -> bool:
    return 0 <= row < len(maze) and 0 <= column < len(maze[0]) and maze[row][column] != "X"


def distances(maze: Maze, source: Position) -> dict[Position, int]:
    steps, todo = {source: 0}, deque([source])
    while todo:
        at = todo.popleft()
        for down, right in MOVES.values():
            to = at[0] + down, at[1] + right
            if to not in steps and is_open(maze, *to):
                steps[to] = steps[at] + 1
                todo.append(to)
    return steps


def shortest(maze: Maze) -> int:
    return distances(maze, find(maze, "S"))[find(maze, "D")]


def is_walk(maze: Maze, moves: str, steps: int) -> bool:
    """Whether `moves` leads from S to D in `steps` steps, and enters no cell twice."""
    at = find(maze, "S")
    seen = {at}
    for move in moves:
        at = at[0] + MOVES[move][0], at[1] + MOVES[move][1]
        if at in seen or not is_open(maze, *at):
            return False
        seen.add(at)
    return len(moves) == steps and at == find(maze, "D")
