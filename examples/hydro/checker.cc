// Hands over to the statically linked tempter that judge_extra_files puts in the working folder.
#include <unistd.h>

int main(int count, char **files) {
  if (count < 4) return 3;
  execl("./tempter", "tempter", "check", "--protocol", "icpc", files[1], files[2], files[3],
        (char *)0);
  return 3;
}
