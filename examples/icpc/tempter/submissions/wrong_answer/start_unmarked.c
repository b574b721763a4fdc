// Forgets that the first cell falls away too.
#include <stdint.h>
#include <stdio.h>

typedef uint64_t Cells;  // Eight bits a row, so that no row touches the next.
static const Cells DARK = 0xAA55AA55AA55AA55;
static Cells door;

static Cells around(Cells cells) { return cells << 1 | cells >> 1 | cells << 8 | cells >> 8; }

static int escapes(Cells at, Cells open, int left) {
  if (at == door || left == 0) return at == door && left == 0;
  Cells reach = 0;
  for (Cells edge = around(at) & open; edge; edge = around(edge & ~door) & open & ~reach)
    reach |= edge;
  Cells same = at & DARK ? DARK : ~DARK;
  if (!(reach & door & (left % 2 ? ~same : same))) return 0;
  if (__builtin_popcountll(reach & same) < left / 2) return 0;
  if (__builtin_popcountll(reach & ~same) < (left + 1) / 2) return 0;
  for (Cells moves = around(at) & reach; moves; moves &= moves - 1) {
    Cells to = moves & -moves;
    if (escapes(to, reach & ~to, left - 1)) return 1;
  }
  return 0;
}

int main(void) {
  int rows, columns, steps;
  while (scanf("%d %d %d", &rows, &columns, &steps) == 3 && rows) {
    Cells open = 0, start = 0;
    for (int row = 0; row < rows; row++)
      for (int column = 0; column < columns; column++) {
        char letter;
        if (scanf(" %c", &letter) != 1) return 1;
        Cells cell = (Cells)1 << (row * 8 + column);
        if (letter == 'S') start = cell;
        if (letter != 'X') open |= cell;
        if (letter == 'D') door = cell;
      }
    puts(escapes(start, open, steps) ? "YES" : "NO");
  }
}
