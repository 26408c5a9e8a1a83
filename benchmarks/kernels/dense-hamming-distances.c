// Bioinformatics: mismatches between every pair of aligned sequences.
#include "case.h"

void mismatches(int count, int sites, const char sequence[count][sites],
                int distance[count][count]);

#ifdef KERNEL
void mismatches(int count, int sites, const char sequence[count][sites],
                int distance[count][count]) {
  for (int a = 0; a < count; a++)
    for (int b = a + 1; b < count; b++) {
      int differ = 0;
      for (int s = 0; s < sites; s++)
        if (sequence[a][s] != sequence[b][s])
          differ++;
      distance[a][b] = distance[b][a] = differ;
    }
}
#else
static void run_case(void) {
  int count = SIZE(9, 151, 1201), sites = SIZE(37, 1003, 3001);
  uint8_t *sequence = array_u8(count * sites);
  void *distance = array_i32(count * count);
  for (int i = 0; i < count * sites; i++)
    sequence[i] = "ACGT"[sequence[i] & 3];
  TIMED(mismatches(count, sites, (void *)sequence, distance));
}
#endif
