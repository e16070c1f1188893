// A driver's compiler needs more stack than a caller may have, and may throw when it runs out of memory.
#include <pthread.h>
#include <unwind.h>

#include "harness/test.h"

static void *invoke_on_thread(void *call) {
    CHECK_OK(invoke(call));
    return NULL;
}

LINUX_TEST(a_first_call_on_a_stack_of_64_kb) {
    static const char *const names[] = {"Sgemm", "Dtrsm", "Sdot"};
    // PoCL then finds nothing in its own cache, and compiles a second time for ours.
    setenv("POCL_CACHE_DIR", getenv("SCRATCH"), 1);
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = new_call(routine_named(names[i]), 20);
        prepare(&call, default_device());
        pthread_attr_t small;
        pthread_t thread;
        CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 64 << 10));
        CHECK(!pthread_create(&thread, &small, invoke_on_thread, &call) && !pthread_join(thread, NULL));
        verify(&call, default_device());
        release(&call);
    }
}

static void throw_exception(const char *source, const char *options) {
    (void)source, (void)options;
    static struct _Unwind_Exception exception = {.exception_class = 1};
    _Unwind_RaiseException(&exception);
    FAIL("nothing catches the exception");
}

LINUX_TEST(an_exception_from_the_compiler_gives_a_status) {
    pose_as((Disguise){.on_build = throw_exception});
    Call call = new_call(routine_named("Sgemm"), 20);
    prepare(&call, default_device());
    CHECK_STATUS(invoke(&call), clblasOutOfHostMemory);
    CHECK_CONTAINS(clblasLastErrorMessage(), "threw an exception");
    verify_unchanged(&call, default_device());

    // The driver may still hold the program's lock, so the library must not release it.
    CHECK_EQUAL(ledger.references[PROGRAMS]--, 1);
    disguise.on_build = NULL;
    run_and_verify(&call, default_device());
    release(&call);
}
