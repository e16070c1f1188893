// A driver's compiler needs more stack than a caller may have, and may throw when it runs out of memory.
// It also needs the dynamic loader's lock, which a caller may hold. So do PoCL's threads, before a kernel's first run.
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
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
static char message_while_loading[1024];
static void (*before_the_call)(void);

// The constructor of plugin.so calls this.
void while_loading(void) {
    if (before_the_call) before_the_call();
    status_while_loading = invoke(&call_while_loading);
    snprintf(message_while_loading, sizeof message_while_loading, "%s", clblasLastErrorMessage());
}

static void *load_plugin(void *path) {
    CHECK_THAT(dlopen(path, RTLD_NOW), "%s", dlerror());
    return NULL;
}

static clblasStatus call_from_a_constructor(void) {
    enum { SECONDS_OF_A_HANG = 120 };
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/plugin.so", getenv("SUITE"));
    call_while_loading = new_call(routine_named("Sgemm"), 20);
    prepare(&call_while_loading, default_device());
    alarm(SECONDS_OF_A_HANG);
    run_on_64_kb(load_plugin, path);
    alarm(0);
    return status_while_loading;
}

LINUX_TEST(a_first_call_under_the_loaders_lock) {
    compile_afresh();
    CHECK_OK(call_from_a_constructor());
    verify(&call_while_loading, default_device());
    release(&call_while_loading);
}

LINUX_TEST(an_exception_under_the_loaders_lock_gives_a_status) {
    pose_as((Disguise){.on_build = throw_exception});
    compile_afresh();
    CHECK_STATUS(call_from_a_constructor(), clblasOutOfHostMemory);
    check_recovery(&call_while_loading);
}

// Other drivers than PoCL may run the proof meanwhile.
static void check_result_or_refusal(clblasStatus status) {
    if (status == clblasSuccess) {
        verify(&call_while_loading, default_device());
    } else {
        CHECK_STATUS(status, clblasOutOfResources);
        CHECK_CONTAINS(message_while_loading, "constructor");
        verify_unchanged(&call_while_loading, default_device());
        run_and_verify(&call_while_loading, default_device());
    }
    release(&call_while_loading);
}

LINUX_TEST(a_proof_under_the_loaders_lock_gives_a_status_and_passes_later) {
    pose_as((Disguise){.is_untested = true});
    check_result_or_refusal(call_from_a_constructor());
}

LINUX_TEST(a_kept_verdict_serves_under_the_loaders_lock) {
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    pose_as((Disguise){.is_untested = true});
    try_call(new_call(routine_named("Sgemm"), 20), default_device());
    pose_as(disguise);
    CHECK_OK(call_from_a_constructor());
    verify(&call_while_loading, default_device());
    release(&call_while_loading);
}

// The rival makes the same call on another thread. It pauses on its way until the constructor has begun, and then
// needs the loader's lock while it has what the constructor's call needs.
static sem_t rival_has_paused, constructor_has_begun;

static void pause_once(void) {
    static _Atomic bool has_paused;
    if (has_paused) return;
    has_paused = true;
    CHECK(!sem_post(&rival_has_paused) && !sem_wait(&constructor_has_begun));
    dlclose(dlopen(NULL, RTLD_NOW));
}

static void pause_in_build(const char *source, const char *options) { (void)source, (void)options, pause_once(); }
static void pause_in_proof(cl_command_queue queue) { (void)queue, pause_once(); }
static void resume_rival(void) { CHECK(!sem_post(&constructor_has_begun)); }

static clblasStatus call_from_a_constructor_with_a_rival(Disguise device) {
    Call call = new_call(routine_named("Sgemm"), 20);
    pthread_t rival;
    prepare(&call, default_device());
    pose_as(device);
    CHECK(!sem_init(&rival_has_paused, 0, 0) && !sem_init(&constructor_has_begun, 0, 0));
    CHECK(!pthread_create(&rival, NULL, invoke_on_thread, &call) && !sem_wait(&rival_has_paused));
    before_the_call = resume_rival;
    clblasStatus status = call_from_a_constructor();
    CHECK(!pthread_join(rival, NULL));
    verify(&call, default_device());
    release(&call);
    return status;
}

LINUX_TEST(a_call_under_the_loaders_lock_does_not_wait_for_another_threads_build) {
    CHECK_OK(call_from_a_constructor_with_a_rival((Disguise){.on_build = pause_in_build}));
    verify(&call_while_loading, default_device());
    release(&call_while_loading);
}

LINUX_TEST(a_call_under_the_loaders_lock_does_not_wait_for_another_threads_proof) {
    check_result_or_refusal(
        call_from_a_constructor_with_a_rival((Disguise){.is_untested = true, .on_new_queue = pause_in_proof}));
}
