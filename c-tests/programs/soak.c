// soak [SECONDS [SEED]]: many threads call random routines on shared and private contexts and
// queues. Every result is checked, and memory must stay flat once the first half has warmed it up.
#include <stdatomic.h>
#include <unistd.h>

#include "harness/process.h"
#include "interposer/interposer.h"
#include "routines/trial.h"

enum { THREADS = 8, SHARED_CONTEXTS = 2, CALLS_PER_QUEUE = 50, ALLOWED_GROWTH_MB = 128 };

static Device shared[SHARED_CONTEXTS];
static Random seed;
static double deadline;
static atomic_long calls, contexts;

static void try_random_call(const Routine *routine, Device *device, cl_command_queue queue, Random *random) {
    size_t largest = 24;
    if (!random_below(random, 10) && !takes(routine, "WINDOW")) largest = takes_only_vectors(routine) ? 50000 : 200;
    Call call = random_call(routine, largest, random);
    prepare(&call, device);
    cl_event gate = new_gate(device), done;
    call.queues = &queue;
    call.wait_list = &gate, call.wait_count = random_below(random, 2);
    call.events = random_below(random, 2) ? &done : NULL;
    CHECK_OK(invoke(&call));
    open_gate(gate);
    if (call.events) wait_and_release(done);
    else CHECK_OK(clFinish(queue));
    verify(&call, device);
    release(&call);
    calls++;
}

static void work(size_t thread) {
    Random random = seed + thread;
    random = random_next(&random);
    while (seconds_now() < deadline) {
        bool is_private = random_below(&random, 8) == 0;
        Device device = is_private ? open_device() : RANDOM_PICK(&random, shared);
        bool in_order = random_below(&random, 2);
        cl_command_queue own = new_queue(&device, in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        // A new context has to build its programs, so it keeps to one routine.
        const Routine *routine = NULL;
        for (int i = 0; i < CALLS_PER_QUEUE && seconds_now() < deadline; i++) {
            if (!routine || !is_private) routine = &routines[random_below(&random, routine_count)];
            try_random_call(routine, &device, random_below(&random, 4) ? own : device.queue, &random);
        }
        CHECK_OK(clReleaseCommandQueue(own));
        if (is_private) close_device(&device), contexts++;
    }
}

// The library keeps between 8 and 32 contexts, which cost some drivers 100 MB each. This leaves it
// with the shared ones and six nearly empty ones, so that any two measurements compare.
static void settle(void) {
    enum { ALWAYS_KEPT = 8, LONGER_THAN_IDLE_MS = 2100 };
    usleep(1000 * LONGER_THAN_IDLE_MS);
    for (int i = 0; i < ALWAYS_KEPT; i++) {
        Device device = i < SHARED_CONTEXTS ? shared[i] : open_device();
        try_call(new_call(routine_named("Saxpy"), 1), &device);
        if (i >= SHARED_CONTEXTS) close_device(&device);
    }
    CHECK_EQUAL(ledger.references[CONTEXTS], ALWAYS_KEPT + SHARED_CONTEXTS);
}

static double run_for(double seconds) {
    deadline = seconds_now() + seconds;
    run_threads(THREADS, work);
    seed += THREADS;
    settle();
    double megabytes = resident_megabytes();
    printf("%8ld calls, %5ld contexts, %4ld programs alive, %6.0f MB\n", calls, contexts,
           ledger.references[PROGRAMS], megabytes);
    return megabytes;
}

int main(int count, char **arguments) {
    double seconds = count > 1 ? atof(arguments[1]) : 120;
    seed = count > 2 ? strtoull(arguments[2], NULL, 0) : 1;
    CHECK_THAT(seconds > 0, "usage: soak [SECONDS [SEED]]");
    setvbuf(stdout, NULL, _IOLBF, 0);
    CHECK_OK(clblasSetup());
    for (int i = 0; i < SHARED_CONTEXTS; i++) shared[i] = open_device();

    // Programs take memory, so they are built before the clock starts.
    for (int i = 0; i < SHARED_CONTEXTS; i++)
        FOR_EVERY_ROUTINE(routine)
            for (size_t size = 5; size <= 150; size *= 30) try_call(new_call(routine, size), &shared[i]);

    double halfway = run_for(seconds / 2), growth = 0;
    for (int part = 0; part < 4; part++) growth = run_for(seconds / 8) - halfway;
    CHECK_THAT(growth < ALLOWED_GROWTH_MB, "memory grew by %.0f MB", growth);

    for (int i = 0; i < SHARED_CONTEXTS; i++) close_device(&shared[i]);
    clblasTeardown();
    check_nothing_is_alive();
    puts("soak passed");
}
