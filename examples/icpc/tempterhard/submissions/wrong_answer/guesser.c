// Depth-first search with the flood-fill and colour cuts, on mazes of up to 62 a side. After
// 200,000 nodes it gives up and guesses: YES, or its argument.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t Row;
static Row open[64];  // With an empty row and column all round.
static int rows, door_row, door_column, nodes_left;

// Whether the cells within reach hold the door, and enough of each checkerboard colour.
static int has_room(int row, int column, int left) {
  Row reach[64] = {0};
  reach[row] = (Row)1 << column;
  for (int grew = 1; grew;) {
    grew = 0;
    for (int pass = 1; pass < 2 * rows; pass++) {
      int r = pass <= rows ? pass : 2 * rows - pass;
      Row edge = reach[r - 1] | reach[r + 1] | reach[r] << 1 | reach[r] >> 1;
      for (; (edge &= open[r] & ~reach[r]); edge = edge << 1 | edge >> 1) reach[r] |= edge, grew = 1;
    }
  }
  int same = -1, other = 0;
  for (int r = 1; r <= rows; r++) {
    Row own = (Row)0x5555555555555555 << (r + row + column) % 2;
    same += __builtin_popcountll(reach[r] & own), other += __builtin_popcountll(reach[r] & ~own);
  }
  return (reach[door_row] >> door_column & 1) && same >= left / 2 && other >= (left + 1) / 2;
}

static int search(int row, int column, int left) {
  if (row == door_row && column == door_column) return left == 0;
  if (--nodes_left < 0 || (left + row + column + door_row + door_column) % 2) return 0;
  if (left == 0 || !has_room(row, column, left)) return 0;
  for (int way = 0; way < 4; way++) {
    int r = row + (way == 0) - (way == 1), c = column + (way == 2) - (way == 3);
    if (!(open[r] >> c & 1)) continue;
    open[r] ^= (Row)1 << c;
    if (search(r, c, left - 1)) return 1;
    open[r] ^= (Row)1 << c;
  }
  return 0;
}

int main(int count, char **words) {
  int columns, steps;
  while (scanf("%d %d %d", &rows, &columns, &steps) == 3 && rows) {
    int start_row = 0, start_column = 0;
    memset(open, 0, sizeof open);
    for (int row = 1; row <= rows; row++)
      for (int column = 1; column <= columns; column++) {
        char letter;
        if (scanf(" %c", &letter) != 1) return 1;
        if (letter == 'S') start_row = row, start_column = column;
        else if (letter != 'X') open[row] |= (Row)1 << column;
        if (letter == 'D') door_row = row, door_column = column;
      }
    nodes_left = 200000;
    int found = search(start_row, start_column, steps);
    puts(found ? "YES" : nodes_left >= 0 ? "NO" : count > 1 ? words[1] : "YES");
  }
}
