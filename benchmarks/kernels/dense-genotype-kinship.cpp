// Bioinformatics: kinship from byte genotypes, centred marker by marker.
#include "case.h"

#include <vector>

void kinship(const std::vector<signed char> &genotype, const std::vector<float> &frequency,
             std::size_t people, std::vector<float> &centred, std::vector<float> &related);

#ifdef KERNEL
void kinship(const std::vector<signed char> &genotype, const std::vector<float> &frequency,
             std::size_t people, std::vector<float> &centred, std::vector<float> &related) {
  const std::size_t markers = frequency.size();
  for (std::size_t p = 0; p < people; ++p)
    for (std::size_t m = 0; m < markers; ++m)
      centred[p * markers + m] = genotype[p * markers + m] - 2 * frequency[m];
  for (std::size_t p = 0; p < people; ++p)
    for (std::size_t q = 0; q <= p; ++q) {
      float sum = 0;
      for (std::size_t m = 0; m < markers; ++m)
        sum += centred[p * markers + m] * centred[q * markers + m];
      related[p * people + q] = sum / markers;
    }
}
#else
static void run_case(void) {
  std::size_t people = SIZE(7, 61, 151), markers = SIZE(41, 2003, 15013);
  std::vector<signed char> genotype(people * markers);
  std::vector<float> frequency(markers), centred(people * markers), related(people * people);
  for (signed char &copies : genotype)
    copies = random_u32() % 3;
  for (float &share : frequency)
    share = random_unit();
  track(centred.data(), centred.size() * sizeof(float));
  track(related.data(), related.size() * sizeof(float));
  TIMED(kinship(genotype, frequency, people, centred, related));
}
#endif
