#include <stdio.h>
#include <tilelife/tilelife.h>

int main(void) {
  int cells[] = {0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0};
  const tilelife_status status =
      tilelife_step_in_place(tilelife_rows(cells, TILELIFE_INT32, 3, 4), 1, NULL);
  for (int i = 0; i < 12; ++i) printf("%d", cells[i]);
  return status;
}
