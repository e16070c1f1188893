// The functions of Linux that the suite uses and Windows lacks. Every file includes this first.
#ifndef POSIX_H
#define POSIX_H

#include <stdio.h>
#include <stdlib.h>

int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);
char *strndup(const char *text, size_t most);

// The system's own writes to the root of the drive, which few may.
FILE *temporary_file(void);
#define tmpfile temporary_file

#define flockfile _lock_file

#endif
