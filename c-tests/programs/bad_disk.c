// Preloaded, this spoils the writing of files in the folder "cache", as $BAD_DISK says: "kill" and
// "full" strike half way through a write, and "read-only" when a file is created. File modes and
// quotas would not do, because they do not bind root.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static _Atomic int victim = -1;

static int is_fault(const char *name) { return !strcmp(getenv("BAD_DISK"), name); }

static int strike(int error) {
    puts("bad disk struck");
    errno = error;
    return -1;
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(rest, mode_t) : 0;
    va_end(rest);

    const char *scratch = getenv("SCRATCH");
    int is_ours = (flags & O_CREAT) && !strncmp(path, scratch, strlen(scratch)) && strstr(path, "/cache/");
    if (is_ours && is_fault("read-only")) return strike(EROFS);
    int file = REAL(open64)(path, flags, mode);
    if (is_ours) victim = file;
    return file;
}

ssize_t write(int file, const void *data, size_t size) {
    if (file != victim) return REAL(write)(file, data, size);
    victim = -1;
    if (REAL(write)(file, data, size / 2) > 0 && is_fault("kill")) raise(SIGKILL);
    return strike(ENOSPC);
}
