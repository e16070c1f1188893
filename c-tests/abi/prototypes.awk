# Writes a program, valid as C99 and as C++, that compiles only if the headers give each function
# of a .tsv file exactly its type and each enumerator of constants.txt its value. Run, it checks
# that every function is linked and that clblasStatusString knows every status.
BEGIN {
    print "#include <stdio.h>\n#include <string.h>"
    for (pass = 0; pass < 2; pass++) {
        print "#include <clBLAS.h>\n#include <clBLAS-complex.h>\n#include <clBLAS.version.h>"
        print "#include <clBLAS-ext.h>\n#include <clBLAS-solvers.h>\n#include <clAmdBlas.h>\n#include <clAmdBlas.version.h>"
    }
    print "#define QUEUES cl_uint, cl_command_queue *, cl_uint, const cl_event *, cl_event *"
    print "#define HOLDS(condition) (void)sizeof(char[(condition) ? 1 : -1])"
    print "int main(void) {\n    int functions = 0, named = 0;"
    print "    HOLDS(clblasVersionMajor == 2 && clblasVersionMinor == 12 && clblasVersionPatch == 0);"
    print "    HOLDS(clAmdBlasVersionMajor == 2 && clAmdBlasVersionMinor == 0 && clAmdBlasVersionPatch == 0);"
    print "    HOLDS(sizeof(clblasJob) == 4 && clblasNoVectors == 0 && clblasThinVectors == 1 && clblasAllVectors == 2);"
}
/^#/ { next }
FILENAME ~ /tsv$/ {
    split($0, field, "\t")
    printf "    { %s (*volatile f)(%s) = %s; functions += !!f; }\n", field[2], field[3], field[1]
    next
}
{
    printf "    HOLDS(sizeof(clblas%s) == 4);\n", $1
    for (i = 2; i < NF; i += 2) {
        printf "    HOLDS(clblas%s == %d && clAmdBlas%s == %d);\n", $i, $(i + 1), $i, $(i + 1)
        printf "    { enum clblas%s_ v = clblas%s; clAmdBlas%s *p = &v; clblas%s *q = p; (void)q; }\n", $1, $i, $1, $1
        if ($1 == "Status")
            printf "    named += !!strstr(clblasStatusString(clblas%s), \"clblas%s\");\n", $i, $i
    }
}
END { print "    printf(\"%d functions, %d named statuses\\n\", functions, named);\n    return 0;\n}" }
