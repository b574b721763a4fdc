// Tries every walk.
#include <stdio.h>

static char maze[8][8];
static int rows, columns, steps;

static int escapes(int row, int column, int left) {
  if (row < 0 || row >= rows || column < 0 || column >= columns) return 0;
  if (maze[row][column] == 'X' || left < 0) return 0;
  if (maze[row][column] == 'D') return left == 0;
  maze[row][column] = 'X';
  int found = escapes(row + 1, column, left - 1) || escapes(row - 1, column, left - 1) ||
              escapes(row, column + 1, left - 1) || escapes(row, column - 1, left - 1);
  maze[row][column] = '.';
  return found;
}

int main(void) {
  while (scanf("%d %d %d", &rows, &columns, &steps) == 3 && rows) {
    int start = 0;
    for (int row = 0; row < rows; row++) {
      if (scanf("%7s", maze[row]) != 1) return 1;
      for (int column = 0; column < columns; column++)
        if (maze[row][column] == 'S') start = row * 8 + column;
    }
    puts(escapes(start / 8, start % 8, steps) ? "YES" : "NO");
  }
}
