#include <string.h>
#include <windows.h>

// The C runtime takes an empty value for none, but the library reads the system's copy, which can hold one.
int setenv(const char *name, const char *value, int overwrite) {
    if (!overwrite && getenv(name)) return 0;
    char *copy = strdup(value);  // What getenv gave may move.
    int failed = !copy || _putenv_s(name, copy) || !SetEnvironmentVariableA(name, copy);
    free(copy);
    return -failed;
}

int unsetenv(const char *name) { return _putenv_s(name, ""); }

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

FILE *temporary_file(void) {
    char folder[MAX_PATH], path[MAX_PATH];
    if (!GetTempPathA(sizeof folder, folder) || !GetTempFileNameA(folder, "cl", 0, path)) return NULL;
    return fopen(path, "w+bD");
}
