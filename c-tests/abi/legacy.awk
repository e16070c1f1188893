# Writes a program that calls every wrapper of clAmdBlas.h through a pointer of the expected type.
# It defines the clblas* functions itself, and they check that each argument arrives in its place.
BEGIN {
    FS = "\t"
    print "#include <clAmdBlas.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>"
    print "static int wrappers, reached, matrix_offsets;"
    print "static void expect(const char *name, const void *argument, size_t size, int byte) {"
    print "    while (size--)\n        if (((const char *)argument)[size] != byte) exit((puts(name), 1));\n}"
}

function is_matrix_offset(i) { return has_ex && parameter[i] ~ / off[ABCabc]$/ }

function variable(i,    name) { name = parameter[i]; sub(/.*[ *]/, "", name); return name }

function call(wrapper, with_offsets,    i, types, arguments, setup, type) {
    for (i = 1; i <= count; i++) {
        if (is_matrix_offset(i) && !with_offsets) continue
        type = parameter[i]
        sub(/^const cl_mem/, "cl_mem", type)
        types = types (types ? ", " : "") type
        arguments = arguments (arguments ? ", " : "") variable(i)
        setup = setup sprintf("%s; memset(&%s, %d, sizeof %s); ", type, variable(i), i, variable(i))
    }
    calls = calls sprintf("    { %s (*f)(%s) = %s; %smatrix_offsets = %d; f(%s); wrappers++; }\n",
                          $2, types ? types : "void", wrapper, setup, with_offsets, arguments)
}

$3 ~ /QUEUES/ || $1 ~ /^clblas(GetVersion|Setup|Teardown)$/ {
    sub(/QUEUES/, "cl_uint count, cl_command_queue *queues, cl_uint waits, const cl_event *list, cl_event *events", $3)
    count = $3 == "void" ? 0 : split($3, parameter, ", ")
    has_ex = $1 ~ /(gemv|symv|gemm|trmm|trsm|syrk|syr2k)$/
    printf "%s %s(%s) {\n    reached++;\n", $2, $1, $3
    for (i = 1; i <= count; i++)
        printf "    expect(\"%s %s\", &%s, sizeof %s, %d%s);\n", $1, variable(i), variable(i), variable(i), i,
               is_matrix_offset(i) ? " * matrix_offsets" : ""
    print ($2 == "void" ? "" : "    return clblasSuccess;\n") "}"
    call("clAmdBlas" substr($1, 7), 0)
    if (has_ex) call("clAmdBlas" substr($1, 7) "Ex", 1)
}

END { print "int main(void) {\n" calls "    printf(\"%d wrappers, %d reached\\n\", wrappers, reached);\n}" }
