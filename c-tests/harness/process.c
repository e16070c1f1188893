#include "harness/process.h"

#include <pthread.h>
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

static const char *read_all(FILE *stream) {
    static char *text;
    size_t length = 0, count;
    do {
        CHECK((text = realloc(text, length + BUFSIZ + 1)));
        length += count = fread(text + length, 1, BUFSIZ, stream);
    } while (count > 0);
    text[length] = '\0';
    return text;
}

const char *shell(const char *format, ...) {
    char command[4096];
    int start = sprintf(command, "%s", SHELL_PRELUDE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + start, sizeof command - start, format, arguments);
    va_end(arguments);

    FILE *pipe = popen(command, "r");
    CHECK(pipe);
    const char *output = read_all(pipe);
    int status = pclose(pipe);
    CHECK_THAT(status == 0, "`%s` ended with status %#x:\n%s", command + start, status, output);
    return output;
}

static FILE *capture;
static int real_stderr;

void capture_stderr(void) {
    capture = tmpfile();
    real_stderr = dup(STDERR_FILENO);
    CHECK(capture && dup2(fileno(capture), STDERR_FILENO) >= 0);
}

const char *captured_stderr(void) {
    CHECK(dup2(real_stderr, STDERR_FILENO) >= 0);
    close(real_stderr);
    rewind(capture);
    const char *text = read_all(capture);
    fclose(capture);
    return text;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

typedef struct {
    pthread_t handle;
    pthread_barrier_t *start;
    void (*body)(size_t);
    size_t index;
} Thread;

static void *thread_main(void *argument) {
    Thread *thread = argument;
    pthread_barrier_wait(thread->start);
    thread->body(thread->index);
    return NULL;
}

void run_threads(size_t count, void (*body)(size_t)) {
    Thread threads[count];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, count);
    for (size_t i = 0; i < count; i++) {
        threads[i] = (Thread){.start = &start, .body = body, .index = i};
        CHECK(pthread_create(&threads[i].handle, NULL, thread_main, &threads[i]) == 0);
    }
    for (size_t i = 0; i < count; i++) pthread_join(threads[i].handle, NULL);
    pthread_barrier_destroy(&start);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}
