#include "harness/system.h"

#include <io.h>
#include <windows.h>

#include "harness/process.h"

const char SHELL_PRELUDE[] = "cd /d \"%SCRATCH%\" && ";

static HANDLE copies[MAX_JOBS];
static DWORD copy_count;

static char *own_file(void) {
    static char path[MAX_PATH];
    CHECK(GetModuleFileNameA(NULL, path, sizeof path));
    return path;
}

void export_folders(void) {
    char *path = own_file();
    *strrchr(path, '\\') = '\0';
    setenv("SUITE", path, 1);
}

// Its members end when this process does.
static HANDLE job(void) {
    static HANDLE made;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    if (!made) made = CreateJobObjectA(NULL, NULL);
    CHECK(SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits));
    return made;
}

intptr_t start_copy(const char *argument, FILE *output) {
    char command[80];
    snprintf(command, sizeof command, "suite %s", argument);
    HANDLE stream = (HANDLE)_get_osfhandle(fileno(output));
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = stream, .hStdError = stream};
    PROCESS_INFORMATION made;
    CHECK(CreateProcessA(own_file(), command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &made));
    CHECK(AssignProcessToJobObject(job(), made.hProcess) && CloseHandle(made.hThread));
    copies[copy_count++] = made.hProcess;
    return made.dwProcessId;
}

static double seconds_of(FILETIME time) { return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7; }

Ending wait_for_a_copy(void) {
    DWORD index = WaitForMultipleObjects(copy_count, copies, FALSE, TIME_LIMIT_SECONDS * 1000), status;
    bool is_late = index == WAIT_TIMEOUT;
    if (is_late) index = 0;
    HANDLE copy = copies[index];
    copies[index] = copies[--copy_count];
    if (is_late) CHECK(TerminateProcess(copy, EXIT_FAILURE) && WaitForSingleObject(copy, INFINITE) == 0);

    FILETIME started, ended, system, user;
    CHECK(GetExitCodeProcess(copy, &status) && GetProcessTimes(copy, &started, &ended, &system, &user));
    Ending ending = {GetProcessId(copy), status == 0, seconds_of(system) + seconds_of(user), ""};
    if (is_late) strcpy(ending.cause, "the time limit");
    else if (status > EXIT_FAILURE) snprintf(ending.cause, sizeof ending.cause, "exception %#lx", status);
    CloseHandle(copy);
    return ending;
}

void make_scratch(void) {
    char parent[MAX_PATH], scratch[MAX_PATH + 60];
    CHECK(GetTempPathA(sizeof parent, parent));
    snprintf(scratch, sizeof scratch, "%sclblas-test-%lu-%lu", parent, GetCurrentProcessId(), GetTickCount());
    CHECK(CreateDirectoryA(scratch, NULL));
    setenv("SCRATCH", scratch, 1);
}

void remove_scratch(void) { shell("cd .. && rmdir /s /q \"%%SCRATCH%%\""); }
