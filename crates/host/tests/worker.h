// Whether this process has a worker, with which it then shares System V memory.
#include <stdio.h>
#include <string.h>

static inline int has_worker(void) {
    char line[4096];
    int is_found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) is_found |= strstr(line, "/SYSV") != NULL;
    fclose(maps);
    return is_found;
}
