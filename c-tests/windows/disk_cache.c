// The disk cache under Windows's access control lists and rules for open files.
#include <sys/stat.h>
#include <utime.h>

#include "harness/test.h"
#include "windows/access.h"

static char folder[300];

// A cold call, which must be right. Gives what it printed.
static const char *call_with_cache(const char *format) {
    char setting[320];
    snprintf(folder, sizeof folder, "%s\\new folder\\cache", getenv("SCRATCH"));
    snprintf(setting, sizeof setting, format, folder);
    configure("CLBLAS_CACHE_PATH", setting);
    ledger.programs_from_binary = 0;
    capture_stderr();
    try_call(new_call(routine_named("Saxpy"), 4), default_device());
    return captured_stderr();
}

static const char *only_entry(void) {
    static char path[400];
    const char *names = shell("dir /b \"%s\"", folder);
    CHECK_EQUAL(occurrences(names, "\n"), 1);
    snprintf(path, sizeof path, "%s\\%.*s", folder, (int)strcspn(names, "\n"), names);
    return path;
}

TEST(a_new_folder_is_closed_to_others_even_where_its_parent_is_open) {
    allow_everyone(getenv("SCRATCH"), READ_AND_WRITE);
    CHECK(!strstr(call_with_cache("%s"), "clBLAS"));
    CHECK(admits_everyone(getenv("SCRATCH")) && !admits_everyone(folder));
    call_with_cache("%s");
    CHECK_EQUAL(ledger.programs_from_binary, 1);
}

TEST(a_folder_that_others_can_read_is_trusted_and_one_that_they_can_write_is_not) {
    call_with_cache("%s");
    allow_everyone(folder, ONLY_READ);
    call_with_cache("%s");
    CHECK_EQUAL(ledger.programs_from_binary, 1);
    allow_everyone(folder, READ_AND_WRITE);
    CHECK_CONTAINS(call_with_cache("%s"), "other users can write to it (the account S-1-1-0)");
    CHECK_EQUAL(ledger.programs_from_binary, 0);
}

TEST(an_entry_that_others_can_write_is_replaced) {
    call_with_cache("%s");
    allow_everyone(only_entry(), READ_AND_WRITE);
    call_with_cache("%s");
    CHECK_EQUAL(ledger.programs_from_binary, 0);
    call_with_cache("%s");
    CHECK_EQUAL(ledger.programs_from_binary, 1);
}

TEST(reading_an_entry_marks_it_as_used) {
    enum { LONG_AGO = 1000000000 };
    call_with_cache("%s");
    CHECK(utime(only_entry(), &(struct utimbuf){LONG_AGO, LONG_AGO}) == 0);
    call_with_cache("%s");
    struct stat entry;
    CHECK(stat(only_entry(), &entry) == 0 && entry.st_mtime > LONG_AGO + 86400);
}

TEST(the_path_may_be_as_cmd_leaves_it) {
    static const char *const forms[] = {"\"%s\"", "%s ", "\"%s\\\" "};
    call_with_cache("%s");
    for (size_t i = 0; i < COUNT(forms); i++) {
        call_with_cache(forms[i]);
        CHECK_THAT(ledger.programs_from_binary == 1, "%s names another folder", forms[i]);
    }
    CHECK(!strstr(call_with_cache("\"\""), "clBLAS"));
    CHECK_EQUAL(ledger.programs_from_binary, 0);
}
