"""Usage: fuzz-plans.py COUNT

Prints C functions whose annotations are plans, most of them damaged at random.
"""

import sys
from random import Random

PLANS = ["tile<loops=L0:L1;sizes=32:64>", "interchange<order=L1:L0>",
         "skew<loop=L1;by=L0;factor=2>",
         "unroll-jam<loop=L0;factor=4>", "vectorize<loop=L1;lanes=8>", "scalar-replace<loop=L1>",
         "array-copy<array=A0;loop=L0;group=0>", "fuse<loops=L0:L1;shift=1;with=S1>",
         "distribute<loop=L0;keep-bodies=1;at=S0>", "split<loop=L1;around=L0t>", "align<loop=L0>",
         "parallelize<loop=L0;wavefront=1>", "tile", "skew", "fuse", "off"]
SCRAPS = [*"<>:;,=- tL0129", "L1t", "L0tt", "L99", "A7", "S9", "-1", "64", "1048576", "9" * 20,
          "at=", "function=", "weft-", "é", "\\n", "%s", "L0:" * 30]


def damaged(rng: Random) -> str:
    text = list(",".join(rng.choices(PLANS, k=rng.randint(1, 3))))
    for _ in range(rng.choice((0, 1, 1, 1, 2, 5))):
        at = rng.randrange(len(text) + 1)
        text[at:at + rng.choice((0, 1, 1, 4))] = rng.choices(SCRAPS, k=rng.randint(0, 1))
    return "".join(text)


for seed in range(int(sys.argv[1])):
    print(f'__attribute__((annotate("weft: {damaged(Random(seed))}")))\n'
          f"void f{seed}(long n, double a[n][n], double b[n][n]) {{\n"
          "  for (long i = 1; i < n; i++)\n"
          "    for (long j = 0; j < n; j++) { a[i][j] += a[i - 1][j]; b[j][i] *= 2; }\n}")
