// kernel-tour LETTER: runs and checks every GPU kernel of one precision, briefly enough for a simulator.
#include "routines/tour.h"

int main(int count, char **arguments) {
    const char *letters = "SDCZH", *letter = count == 2 ? strchr(letters, arguments[1][0]) : NULL;
    CHECK_THAT(letter && *letter, "usage: kernel-tour S|D|C|Z|H");
    char name[200];
    CHECK_OK(clGetDeviceInfo(default_device()->id, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("on %s\n", name);

    tour_kernels("gpu", letter - letters, try_call);
    close_default_device();
    clblasTeardown();
}
