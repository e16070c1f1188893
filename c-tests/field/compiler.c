// A driver's compiler needs more stack than a caller may have, and may throw when it runs out of memory.
// It also needs the dynamic loader's lock, which a caller may hold.
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <unwind.h>

#include "harness/test.h"

static void compile_afresh(void) {
    // PoCL then finds nothing in its own cache, and compiles a second time for ours.
    setenv("POCL_CACHE_DIR", getenv("SCRATCH"), 1);
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
}

static void run_on_64_kb(void *(*body)(void *), void *argument) {
    pthread_attr_t small;
    pthread_t thread;
    CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 64 << 10));
    CHECK(!pthread_create(&thread, &small, body, argument) && !pthread_join(thread, NULL));
}

static void *invoke_on_thread(void *call) {
    CHECK_OK(invoke(call));
    return NULL;
}

LINUX_TEST(a_first_call_on_a_stack_of_64_kb) {
    static const char *const names[] = {"Sgemm", "Dtrsm", "Sdot"};
    compile_afresh();
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = new_call(routine_named(names[i]), 20);
        prepare(&call, default_device());
        run_on_64_kb(invoke_on_thread, &call);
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

static void check_recovery(Call *call) {
    verify_unchanged(call, default_device());

    // The driver may still hold the program's lock, so the library must not release it.
    CHECK_EQUAL(ledger.references[PROGRAMS]--, 1);
    disguise.on_build = NULL;
    run_and_verify(call, default_device());
    release(call);
}

LINUX_TEST(an_exception_from_the_compiler_gives_a_status) {
    pose_as((Disguise){.on_build = throw_exception});
    Call call = new_call(routine_named("Sgemm"), 20);
    prepare(&call, default_device());
    CHECK_STATUS(invoke(&call), clblasOutOfHostMemory);
    CHECK_CONTAINS(clblasLastErrorMessage(), "threw an exception");
    check_recovery(&call);
}

static Call call_while_loading;
static clblasStatus status_while_loading = clblasNotImplemented;

// The constructor of plugin.so calls this.
void while_loading(void) { status_while_loading = invoke(&call_while_loading); }

static void *load_plugin(void *path) {
    CHECK_THAT(dlopen(path, RTLD_NOW), "%s", dlerror());
    return NULL;
}

static clblasStatus first_call_from_a_constructor(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/plugin.so", getenv("SUITE"));
    compile_afresh();
    call_while_loading = new_call(routine_named("Sgemm"), 20);
    prepare(&call_while_loading, default_device());
    run_on_64_kb(load_plugin, path);
    return status_while_loading;
}

LINUX_TEST(a_first_call_under_the_loaders_lock) {
    CHECK_OK(first_call_from_a_constructor());
    verify(&call_while_loading, default_device());
    release(&call_while_loading);
}

LINUX_TEST(an_exception_under_the_loaders_lock_gives_a_status) {
    pose_as((Disguise){.on_build = throw_exception});
    CHECK_STATUS(first_call_from_a_constructor(), clblasOutOfHostMemory);
    check_recovery(&call_while_loading);
}
