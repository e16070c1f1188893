// How a process, and the DLL in it, may end. Windows ends all other threads before a DLL hears of the exit.
#include "harness/test.h"

// Each fails if its product is wrong, if it crashes, or by the time limit if it hangs.
static const char *run(const char *program, const char *ending, bool is_profiled) {
    // Wine starts its desktop for the first program that looks for devices, and it keeps that one's pipe open.
    default_device();
    setenv("CLBLAS_PROFILE", is_profiled ? "1" : "0", 1);
    const char *output = shell("\"%%SUITE%%\\%s.exe\" %s 2>&1", program, ending);
    CHECK_CONTAINS(output, "exact");
    if (is_profiled) CHECK_CONTAINS(output, "clblasSgemm");
    return output;
}

TEST(a_process_may_end_without_teardown_or_tear_down_late) {
    static const char *const endings[] = {"none", "atexit", "destructor"};
    for (size_t i = 0; i < COUNT(endings); i++)
        for (int profile = 0; profile < 2; profile++) run("client", endings[i], profile);
}

TEST(free_library_with_work_in_flight) {
    for (int profile = 0; profile < 2; profile++) run("client-dlopen", "none", profile);
}

TEST(leaving_main_with_work_in_flight) {
    for (int profile = 0; profile < 2; profile++) run("client", "busy", profile);
}

TEST(another_dll_may_tear_down_as_the_process_ends) {
    for (int profile = 0; profile < 2; profile++)
        CHECK_CONTAINS(run("client", "busy late-teardown.dll", profile), "torn down");
}
