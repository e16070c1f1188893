// Programs that would notice an ill-mannered guest. Each prints what it observes, and guest.sh compares that, and
// its status, with what it gives alone.
//
//   guest SCENE [NUMBER]
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (printf("failed: %s\n", #condition), _exit(99)))

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
            const int *, const double *, const int *, const double *, double *, const int *, size_t, size_t);

// The least order of a large call.
enum { N = 512, LAST = N * N - 1 };

static double a[N * N], b[N * N], c[N * N];
static int number;
static atomic_int count;

static void gemm(int order, double beta) {
    const int ld = N;
    const double one = 1;
    dgemm_("N", "N", &order, &order, &order, &one, a, &ld, b, &ld, &beta, c, &ld, 1, 1);
}

// A starts as the identity.
static void product(void) {
    for (int at = 0; at <= LAST; at++) b[at] = at % 101, c[at] = 1;
    gemm(N, 1);
    for (int at = 0; at <= LAST; at++) REQUIRE(c[at] == 1 + at % 101);
}

static void *product_in_thread(void *unused) { return product(), unused; }
static void count_signal(int signal) { (void)signal, count++; }
static void count_fork(void) { count++; }

static pthread_t start(void *(*work)(void *), size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (stack_bytes) REQUIRE(pthread_attr_setstacksize(&attributes, stack_bytes) == 0);
    REQUIRE(pthread_create(&thread, &attributes, work, NULL) == 0);
    return thread;
}

static void libraries(void) {
    product();
    char line[4096];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        if (strstr(line, "OpenCL") || strstr(line, "pocl") || strstr(line, "LLVM")) fputs(line, stdout);
}

static void handlers(void) {
    signal(SIGUSR1, count_signal);
    product();
    for (int turn = 0; turn < 3; turn++) raise(SIGUSR1);
    printf("%d runs\n", count);
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    for (int signal = 1; signal < SIGSYS; signal++) {
        struct sigaction action;
        sigaction(signal, NULL, &action);
        printf("%d: default %d, blocked %d\n", signal, action.sa_handler == SIG_DFL, sigismember(&mask, signal));
    }
}

static void division(void) {
    volatile int seven = 7, zero = 0;
    product();
    printf("%d\n", seven / zero);
}

static void awaited_signal(void) {
    product();
    sigset_t set;
    int signal;
    sigemptyset(&set), sigaddset(&set, SIGTERM), sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGTERM);
    usleep(20000);
    sigwait(&set, &signal);
    printf("signal %d\n", signal);
}

static void timer(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    product();
    REQUIRE(count > 0);
}

static void rounding(void) {
    a[N] = 0x1p-53, b[0] = 1, b[1] = 0x1p-53;
    fesetround(FE_UPWARD);
    gemm(N, 0);
    printf("%a\n", c[0]);
}

static void flushing(void) {
    a[0] = b[0] = 0x1p-520;
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8000);
#else
    __asm__ volatile("msr fpcr, %0" : : "r"(1L << 24));
#endif
    gemm(N, 0);
    printf("%a\n", c[0]);
}

static void trap(void) {
    a[0] = b[0] = 1e200;
    feenableexcept(FE_OVERFLOW);
    gemm(N, 0);
}

// NUMBER is beta. Only the last element overflows, or is invalid, so other tiles have been written by then.
static void flags(void) {
    const double factors[][2] = {{2, 3}, {1e200, 1e200}, {INFINITY, 0}, {4, 5}};
    for (int turn = 0; turn < 4; turn++) {
        for (int at = 0; at <= LAST; at++) b[at] = c[at] = 1;
        a[LAST] = factors[turn][0], b[LAST] = factors[turn][1];
        feclearexcept(FE_ALL_EXCEPT);
        gemm(N, number);
        printf("flags %x, ", fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO));
        printf("%g, %g and %g\n", c[0], c[LAST - 1], fabs(c[LAST]));
    }
}

// NUMBER is in kilobytes.
static void small_stack(void) {
    long bytes = number << 10, least = sysconf(_SC_THREAD_STACK_MIN);
    pthread_join(start(product_in_thread, bytes < least ? least : bytes), NULL);
}

static void dawdle(void) { usleep(50000); }

// NUMBER is in milliseconds. The other thread runs on for a while after any driver's destructors.
static void early_exit(void) {
    atexit(dawdle);
    start(product_in_thread, 0);
    usleep(1000 * number);
}

static void last_thread_exits(void) {
    product();
    pthread_exit(NULL);
}

static void *products_until_cancelled(void *unused) {
    pthread_setcanceltype(number ? PTHREAD_CANCEL_ASYNCHRONOUS : PTHREAD_CANCEL_DEFERRED, NULL);
    for (count = 1;; pthread_testcancel()) gemm(number == 2 ? 1 : N, 0);
    return unused;
}

// NUMBER is 0 for a deferred one, 1 for an asynchronous one, and 2 for many of those among tiny calls.
static void cancellation(void) {
    for (int turn = 0; turn < (number == 2 ? 200 : 2); turn++) {
        count = 0;
        pthread_t thread = start(products_until_cancelled, 0);
        while (!count) sched_yield();
        usleep(number == 2 ? 100 : 5000);
        void *result;
        pthread_cancel(thread), pthread_join(thread, &result);
        REQUIRE(result == PTHREAD_CANCELED);
    }
    product();
}

// With NUMBER the program adopts orphans, as the first process of a container does.
static void children(void) {
    prctl(PR_SET_CHILD_SUBREAPER, (long)number);
    signal(SIGCHLD, count_signal);
    pthread_atfork(count_fork, NULL, NULL);
    product();
    usleep(200000);
    int child = waitpid(-1, NULL, WNOHANG);
    printf("%d signals and forks; wait gives %d: %m\n", count, child);
}

static void ignored_children(void) {
    signal(SIGCHLD, SIG_IGN);
    product();
}

static void forked_child(void) {
    if (number) product();
    if (fork() == 0) product(), exit(0);
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
    product();
}

// The program adopts orphans, and five children make a product each. NUMBER says how they leave: by exit, by _exit,
// by a signal, or by exit from a program that they have executed.
static void family(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1L);
    for (int turn = 0; turn < 5; turn++) {
        int child = fork(), status;
        if (child == 0) {
            if (number == 3) execl("/proc/self/exe", "guest", "product", NULL);
            product();
            if (number == 2) raise(SIGKILL);
            (number == 1 ? _exit : exit)(0);
        }
        printf("wait gives %s, ", wait(&status) == child ? "the child" : "a stranger");
        printf("with status %d\n", status);
    }
    int child = waitpid(-1, NULL, WNOHANG);
    printf("then it gives %d: %m\n", child);
}

static void descriptors(void) {
    int ends[2];
    REQUIRE(pipe2(ends, O_NONBLOCK) == 0);
    product();
    close(ends[1]);
    printf("a closed pipe gives %zd\n", read(ends[0], ends + 1, 1));
    for (int descriptor = 3; descriptor < 1000; descriptor++)
        if (close(descriptor) == 0) printf("%d was open\n", descriptor);
    product();
}

static void closed_standard_error(void) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    dup2(ends[1], STDERR_FILENO), close(ends[0]);
    setenv("CLBLAS_HOST_MEMORY_MB", "what gets a warning", 1);
    product();
}

static void errors(void) {
    dlopen("libmissing.so", RTLD_NOW);
    errno = EDOM;
    product();
    printf("errno %d\n", errno);
    printf("dlerror %d\n", dlerror() != NULL);
}

static void whereabouts(void) {
    product();
    Dl_info info;
    REQUIRE(dladdr(dgemm_, &info) && info.dli_saddr == dlsym(RTLD_DEFAULT, "dgemm_"));
    printf("%s is in %s\n", info.dli_sname, info.dli_fname);
    REQUIRE(dladdr(getpid, &info));
    printf("%s is in %s\n", info.dli_sname, info.dli_fname);
}

// The rest differ from the program alone, by design.

// The calling thread is bound to one core, as under OMP_PROC_BIND. Some other thread must have them all.
static void bound_thread(void) {
    cpu_set_t all, mask;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    sched_setaffinity(0, sizeof mask, &mask);
    for (int turn = 0; turn < 10; turn++) {
        gemm(N, 0);
        DIR *threads = opendir("/proc/self/task");
        for (struct dirent *thread; (thread = readdir(threads));)
            if (sched_getaffinity(atoi(thread->d_name), sizeof mask, &mask) == 0 && CPU_EQUAL(&mask, &all)) return;
    }
    REQUIRE(!"a thread has all the cores");
}

// Prints the process's number, and then waits for a signal. If NUMBER is odd, it does so as another program.
// From 2 on it adopts orphans, and its worker must outlast the thread that started it.
static void lingering(void) {
    prctl(PR_SET_CHILD_SUBREAPER, (long)(number >= 2));
    if (number >= 2) pthread_join(start(product_in_thread, 0), NULL), usleep(200000);
    product();
    printf("%d\n", getpid());
    if (number % 2) execlp("sleep", "sleep", "600", NULL);
    pause();
}

// Says when it is ready, and then which signals came, up to SIGTERM. The first real-time signal is never merged.
static void listener(void) {
    sigset_t set;
    sigfillset(&set), sigprocmask(SIG_BLOCK, &set, NULL);
    puts("ready");
    for (int signal; sigwait(&set, &signal) == 0 && signal != SIGTERM;) printf("got %s\n", strsignal(signal));
}

int main(int argc, char **argv) {
#define SCENE(name) {#name, name}
    const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        SCENE(product), SCENE(libraries), SCENE(handlers), SCENE(division), SCENE(awaited_signal), SCENE(timer),
        SCENE(rounding), SCENE(flushing), SCENE(trap), SCENE(flags), SCENE(small_stack), SCENE(early_exit),
        SCENE(last_thread_exits), SCENE(cancellation), SCENE(children), SCENE(ignored_children), SCENE(forked_child),
        SCENE(descriptors), SCENE(closed_standard_error), SCENE(errors), SCENE(bound_thread), SCENE(lingering),
        SCENE(listener), SCENE(whereabouts), SCENE(family),
    };
    setvbuf(stdout, NULL, _IOLBF, 0);
    number = argc > 2 ? atoi(argv[2]) : 0;
    for (int at = 0; at <= LAST; at += N + 1) a[at] = 1;
    for (size_t at = 0; argc > 1 && at < sizeof scenes / sizeof *scenes; at++)
        if (!strcmp(argv[1], scenes[at].name)) return scenes[at].play(), 0;
    REQUIRE(!"the scene is known");
}
