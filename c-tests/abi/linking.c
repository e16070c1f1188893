// The installed library as the linker and the loader see it.
#include <dlfcn.h>

#include "harness/test.h"

#define LIBRARY "$LIBDIR/libclBLAS.so.2"

TEST(the_soname_and_links_are_those_of_clblas) {
    const char *dynamic = shell("readelf -d " LIBRARY);
    CHECK_CONTAINS(dynamic, "soname: [libclBLAS.so.2]");
    CHECK_CONTAINS(dynamic, "[libOpenCL.so.1]");
    CHECK(!strstr(dynamic, "VERDEF"));
    CHECK_CONTAINS(shell("readlink $LIBDIR/libclBLAS.so " LIBRARY),
                   "libclBLAS.so.2\nlibclBLAS.so.2.12.0\n");
}

TEST(exactly_the_listed_functions_are_exported) {
    shell("cat $SUITE/*.tsv $SUITE/undeclared.h | grep -oP '^([a-zA-Z_]+ )?\\Kclblas\\w+(?=[\\t(])' "
          "| sort > listed;"
          "nm -D --defined-only -j " LIBRARY " | sort | diff listed -");
}

TEST(only_opencl_1_2_is_needed_and_the_interposer_sees_all_of_it) {
    char *imports = strdup(shell("nm -D --undefined-only -j " LIBRARY " | grep '^cl[A-Z]'"));
    Dl_info suite, found;
    CHECK(dladdr(register_test, &suite));
    for (char *name = strtok(imports, "\n"); name; name = strtok(NULL, "\n")) {
        CHECK_CONTAINS(name, "@OPENCL_1.");
        *strchr(name, '@') = '\0';
        CHECK(dladdr(dlsym(RTLD_DEFAULT, name), &found));
        CHECK_THAT(found.dli_fbase == suite.dli_fbase, "the interposer lacks %s", name);
    }
    free(imports);
}

TEST(the_static_archive_works) {
    CHECK(!strstr(shell("readelf -d $SUITE/client-static"), "libclBLAS"));
    CHECK_CONTAINS(shell("$SUITE/client-static"), "exact");
}

TEST(a_program_linked_to_another_clblas_gets_our_results_under_ld_preload) {
    const char *run = "LD_LIBRARY_PATH=$SUITE/stand-in:$LD_LIBRARY_PATH $SUITE/client-stand-in";
    CHECK_CONTAINS(shell("! %s", run), "status -1024");
    CHECK_CONTAINS(shell("LD_PRELOAD=" LIBRARY " %s", run), "exact");
}

TEST(the_examples_print_what_they_say) {
    const char *ran = shell("for text in $SUITE/examples/*.expected; do"
                            "  ${text%%.expected} > out; diff $text out; echo $text;"
                            "done");
    CHECK_CONTAINS(ran, "/sgemm.expected");
}
