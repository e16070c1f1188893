// A DLL that tears the library down when it is unloaded, as one with a static C++ object would.
#include <clBLAS.h>
#include <stdio.h>

__attribute__((destructor)) static void tear_down(void) {
    clblasTeardown();
    puts("torn down");
    fflush(stdout);
}
