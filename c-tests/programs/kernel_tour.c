// kernel-tour STYLE LETTER: runs and checks every kernel of one style and precision, briefly enough for a simulator.
#include "routines/tour.h"

int main(int count, char **arguments) {
    const char *letters = "SDCZH", *letter = count == 3 ? strchr(letters, arguments[2][0]) : NULL;
    CHECK_THAT(letter && *letter, "usage: kernel-tour cpu|gpu S|D|C|Z|H");
    char name[200];
    CHECK_OK(clGetDeviceInfo(default_device()->id, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("on %s\n", name);

    tour_kernels(arguments[1], letter - letters, try_call);
    tour_solvers(arguments[1], letter - letters, *letter == 'S', try_call);
    close_default_device();
    clblasTeardown();
}
