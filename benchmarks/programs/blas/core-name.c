// Prints the core whose kernels OpenBLAS picks on this machine.
#include <cblas.h>
#include <stdio.h>

int main(void) { puts(openblas_get_corename()); }
