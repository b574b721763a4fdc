// Broken-profile dynamic programming. Cells are decided row by row. A state says which pieces of
// the walk cross the frontier and how they pair up, and holds every count of steps that reaches it.
#include <bitset>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

using Steps = std::bitset<145>;
// Two bits for each edge that crosses the frontier. OPEN and CLOSE pair up as brackets do; an END
// leads to S or D.
using State = unsigned;
enum Plug : unsigned { NONE, OPEN, CLOSE, END };

static unsigned plug(State state, int at) { return state >> 2 * at & 3; }
static State with(State state, int at, unsigned to) { return (state & ~(3u << 2 * at)) | to << 2 * at; }

static int partner(State state, int at) {
  int way = plug(state, at) == OPEN ? 1 : -1;
  for (int depth = 0;; at += way) {
    depth += (plug(state, at) == OPEN) - (plug(state, at) == CLOSE);
    if (depth == 0) return at;
  }
}

static Steps lengths(const std::vector<std::string> &maze) {
  int rows = maze.size(), columns = maze[0].size();
  std::unordered_map<State, Steps> states{{0, 1}}, next;
  Steps whole;
  for (int row = 0; row < rows; row++)
    for (int at = 0; at < columns; at++) {
      char cell = maze[row][at];
      bool is_end = cell == 'S' || cell == 'D';
      bool down = row + 1 < rows && maze[row + 1][at] != 'X';
      bool right = at + 1 < columns && maze[row][at + 1] != 'X';
      for (const auto &[stored, steps] : states) {
        State state = at == 0 ? stored << 2 : stored;
        unsigned left = plug(state, at), up = plug(state, at + 1);
        State rest = with(with(state, at, NONE), at + 1, NONE);
        auto go_on = [&, &steps = steps](unsigned piece) {
          if (down) next[with(rest, at, piece)] |= steps << 1;
          if (right) next[with(rest, at + 1, piece)] |= steps << 1;
        };
        if (!left && !up) {
          if (is_end) go_on(END);
          else next[rest] |= steps;
          if (cell == '.' && down && right) next[with(with(rest, at, OPEN), at + 1, CLOSE)] |= steps << 2;
        } else if (!is_end && (!left || !up)) {
          go_on(left | up);
        } else if (!is_end || !left || !up) {
          // Two pieces meet here, where S or D is a piece of its own.
          if (!left) left = END;
          if (!up) up = END;
          if (left == END && up == END) {
            if (rest == 0) whole |= steps;
          } else if (left == END || up == END) {
            next[with(rest, partner(state, left == END ? at + 1 : at), END)] |= steps;
          } else if (left == up) {
            next[with(rest, partner(state, left == OPEN ? at + 1 : at), left)] |= steps;
          } else if (left == CLOSE) {
            next[rest] |= steps;
          }
        }
      }
      states.swap(next);
      next.clear();
    }
  return whole;
}

int main() {
  std::unordered_map<std::string, Steps> known;
  int rows, columns, steps;
  while (std::cin >> rows >> columns >> steps && rows) {
    std::vector<std::string> maze(rows);
    std::string text;
    for (auto &row : maze) std::cin >> row, text += row + '\n';
    if (!known.count(text)) known[text] = lengths(maze);
    std::cout << (known[text][steps] ? "YES\n" : "NO\n");
  }
}
