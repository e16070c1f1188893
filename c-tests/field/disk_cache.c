// The disk cache, shared between processes and damaged in every way we can think of.
#include "harness/test.h"

#define CLIENT "CLBLAS_CACHE_PATH=cache $SUITE/client"

static void use_cache(void) {
    char path[200];
    snprintf(path, sizeof path, "%s/cache", getenv("SCRATCH"));
    configure("CLBLAS_CACHE_PATH", path);
}

// A cold call, which must be right and silent. Gives the number of programs built from source.
static long source_builds_of(const char *routine) {
    use_cache();
    ledger.programs_from_source = 0;
    capture_stderr();
    try_call(new_call(routine_named(routine), 4), default_device());
    const char *messages = captured_stderr();
    CHECK_THAT(!strstr(messages, "clBLAS"), "%s", messages);
    return ledger.programs_from_source;
}

TEST(a_cached_binary_replaces_the_source_and_is_built_before_use) {
    long programs = source_builds_of("Saxpy");
    CHECK(programs > 0);
    CHECK_EQUAL(source_builds_of("Saxpy"), 0);
    CHECK_EQUAL(ledger.programs_from_binary, programs);
    CHECK_EQUAL(ledger.builds, 2 * programs);
}

TEST(a_cut_changed_or_foreign_entry_is_replaced_in_silence) {
    static const char *const damages[] = {
        "truncate -s 0 $entry",
        "truncate -s -100 $entry",
        "printf changed | dd of=$entry bs=1 seek=500 conv=notrunc",
        "cp foreign/* $entry",
    };
    source_builds_of("Srotg");
    shell("mv cache foreign");
    source_builds_of("Saxpy");
    for (size_t i = 0; i < COUNT(damages); i++) {
        set_remark("%s", damages[i]);
        shell("for entry in cache/*; do %s; done", damages[i]);
        CHECK(source_builds_of("Saxpy") > 0);
        CHECK_EQUAL(source_builds_of("Saxpy"), 0);
    }
}

TEST(a_binary_that_the_driver_no_longer_takes_is_replaced_in_silence) {
    source_builds_of("Saxpy");
    disguise.refuses_binaries = true;
    CHECK(source_builds_of("Saxpy") > 0);
}

TEST(a_folder_that_others_can_write_is_not_trusted) {
    source_builds_of("Saxpy");
    shell("chmod 777 cache");
    use_cache();
    try_call(new_call(routine_named("Saxpy"), 4), default_device());
    CHECK_EQUAL(ledger.programs_from_binary, 0);
}

TEST(sixteen_processes_start_together_on_an_empty_cache) {
    shell(CLIENT "; rm -r cache");  // A driver with its own cache then need not compile sixteen times.
    const char *output = shell("seq 16 | xargs -P 16 -I {} env " CLIENT);
    CHECK_EQUAL(occurrences(output, "exact\n"), 16);
    CHECK_THAT(!strstr(output, "clBLAS"), "%s", output);
    CHECK_EQUAL(source_builds_of("Sgemm"), 0);
}

TEST(a_process_killed_in_mid_write_does_no_harm) {
    const char *output = shell("BAD_DISK=kill LD_PRELOAD=$SUITE/bad-disk.so " CLIENT " || echo status $?");
    CHECK_CONTAINS(output, "status 137");
    shell("test -s cache/*");
    CHECK(source_builds_of("Sgemm") > 0);
    CHECK_EQUAL(source_builds_of("Sgemm"), 0);
}

TEST(a_full_or_read_only_disk_does_no_harm) {
    static const char *const faults[] = {"full", "read-only"};
    for (size_t i = 0; i < COUNT(faults); i++) {
        const char *output = shell("BAD_DISK=%s LD_PRELOAD=$SUITE/bad-disk.so " CLIENT, faults[i]);
        CHECK_CONTAINS(output, "bad disk struck");
        CHECK_CONTAINS(output, "exact");
        shell("rmdir cache");
    }
}

TEST(a_folder_that_cannot_be_made_does_no_harm) {
    CHECK_CONTAINS(shell("touch cache;" CLIENT), "exact");
}

TEST(an_empty_path_means_no_cache_and_no_path_the_user_s_cache_folder) {
    const char *home = "POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache} "
                       "XDG_CACHE_HOME=$PWD/home";
    shell("%s CLBLAS_CACHE_PATH= $SUITE/client; test ! -e home/clblas*", home);
    shell("unset CLBLAS_CACHE_PATH; %s $SUITE/client; test -d home/clblas", home);
}
