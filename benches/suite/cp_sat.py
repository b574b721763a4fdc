"""OR-Tools CP-SAT as a peer: a circuit over the open cells, closed by an arc from D to S."""

from importlib import import_module
from typing import Any

from mazes import MOVES, Maze, find, is_open


def search(maze: Maze, steps: int, seconds: float) -> tuple[str, float]:
    """YES, NO or UNKNOWN, and the seconds of the search alone, without building the model."""
    cp_model = import_module("ortools.sat.python.cp_model")
    places = [(row, column) for row in range(len(maze)) for column in range(len(maze[0]))]
    cells = {at: number for number, at in enumerate(at for at in places if is_open(maze, *at))}
    start, door = find(maze, "S"), find(maze, "D")
    model = cp_model.CpModel()
    arcs: list[tuple[int, int, Any]] = []
    used: list[list[Any]] = [[], []]
    for at, number in cells.items():
        if at in (start, door):
            used[sum(at) % 2].append(1)
        else:
            skipped = model.new_bool_var("")
            arcs.append((number, number, skipped))
            used[sum(at) % 2].append(1 - skipped)
        for down, right in MOVES.values():
            to = at[0] + down, at[1] + right
            if to in cells and to != start and at != door:
                arcs.append((number, cells[to], model.new_bool_var("")))
    if all(arc[0] != cells[start] for arc in arcs) or all(arc[1] != cells[door] for arc in arcs):
        return "NO", 0.0
    model.add_circuit([(cells[door], cells[start], True), *arcs])
    # Colours alternate along a walk. Telling the solver so makes it a fair peer.
    own, other = sum(used[sum(start) % 2]), sum(used[1 - sum(start) % 2])
    model.add(own - other == (sum(start) + sum(door) + 1) % 2)
    model.add(own + other == steps + 1)

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = seconds, 1
    solver.parameters.linearization_level = 2
    verdicts = {cp_model.OPTIMAL: "YES", cp_model.FEASIBLE: "YES", cp_model.INFEASIBLE: "NO"}
    return verdicts.get(solver.solve(model), "UNKNOWN"), solver.wall_time
