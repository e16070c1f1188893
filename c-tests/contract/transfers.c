// The Write, Read, Copy and Fill functions, which need no Setup.
#include <limits.h>

#include "abi/undeclared.h"
#include "harness/test.h"

enum { BYTES = 32768 };

typedef enum { WRITE, READ, COPY, FILL, VERB_COUNT } Verb;
typedef enum { SUB_MATRIX, MATRIX, VECTOR, FORM_COUNT } Form;

// One side of a transfer, on the host and in a buffer. x counts rows and y columns.
typedef struct {
    size_t offset, ld, rows, columns, x, y;
    unsigned char *host;
    cl_mem buffer;
} End;

typedef struct {
    Verb verb;
    Form form;
    clblasOrder order;
    size_t size, nx, ny;
    End from, to;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;  // asks for the Async form
} Transfer;

static clblasStatus transfer(const Transfer *t) {
    const End *a = &t->from, *b = &t->to;
    const cl_command_queue queue = default_device()->queue;
#define EITHER(name, ...)                                                                \
    (t->event ? clblas##name##Async(__VA_ARGS__, queue, t->wait_count, t->wait_list, t->event) \
              : clblas##name(__VA_ARGS__, queue, t->wait_count, t->wait_list))
#define WHOLE(end, memory) end->memory, end->offset, end->ld
#define SUBMATRIX(end, memory) WHOLE(end, memory), end->rows, end->columns, end->x, end->y
#define MOVE(Verb, from, to)                                                                      \
    (t->form == VECTOR                                                                            \
         ? EITHER(Verb##Vector, t->nx, t->size, a->from, a->offset, b->to, b->offset)             \
     : t->form == MATRIX                                                                          \
         ? EITHER(Verb##Matrix, t->order, t->nx, t->ny, t->size, WHOLE(a, from), WHOLE(b, to))    \
         : EITHER(Verb##SubMatrix, t->order, t->size, SUBMATRIX(a, from), SUBMATRIX(b, to), t->nx, t->ny))
    if (t->verb == WRITE) return MOVE(Write, host, buffer);
    if (t->verb == READ) return MOVE(Read, buffer, host);
    if (t->verb == COPY) return MOVE(Copy, buffer, buffer);
    if (t->form == VECTOR) return EITHER(FillVector, t->nx, t->size, b->buffer, b->offset, a->host);
    if (t->form == MATRIX)
        return EITHER(FillMatrix, t->order, t->size, WHOLE(b, buffer), t->nx, t->ny, a->host);
    return EITHER(FillSubMatrix, t->order, t->size, SUBMATRIX(b, buffer), t->nx, t->ny, a->host);
}

static void describe(const void *subject) {
    const Transfer *t = subject;
    printf("  verb %d, form %d, order %d, %zu x %zu elements of %zu bytes, %s\n", t->verb, t->form,
           t->order, t->nx, t->ny, t->size, t->event ? "async" : "blocking");
}

static size_t byte_at(const Transfer *t, const End *end, size_t i, size_t j) {
    size_t x = end->x + i, y = end->y + j;
    if (t->form == VECTOR) return (end->offset + i) * t->size;
    return (end->offset + (t->order == clblasRowMajor ? x * end->ld + y : x + y * end->ld)) * t->size;
}

static End random_end(const Transfer *t, Random *random) {
    size_t margin = t->form == SUB_MATRIX ? 3 : 1;
    End end = {.offset = random_below(random, 40), .x = random_below(random, margin),
               .y = random_below(random, margin), .host = allocate(BYTES, 1)};
    end.rows = end.x + t->nx + random_below(random, margin);
    end.columns = end.y + t->ny + random_below(random, margin);
    end.ld = (t->order == clblasRowMajor ? end.columns : end.rows) + random_below(random, 3);
    for (size_t i = 0; i < BYTES; i++) end.host[i] = random_next(random);
    end.buffer = new_buffer(default_device(), BYTES, end.host);
    return end;
}

static Transfer random_transfer(Verb verb, Form form, Random *random) {
    Transfer t = {.verb = verb, .form = form, .order = random_below(random, 2),
                  .size = verb == FILL ? 1u << random_below(random, 5) : 1 + random_below(random, 24),
                  .nx = 1 + random_below(random, 9), .ny = form == VECTOR ? 1 : 1 + random_below(random, 9)};
    t.from = random_end(&t, random);
    t.to = random_end(&t, random);
    return t;
}

// Checks that the submatrix, and nothing else, has arrived. With `moved` false, nothing must have.
static void check_outcome(Transfer *t, const unsigned char *before, bool moved) {
    static unsigned char wanted[BYTES];
    memcpy(wanted, before, BYTES);
    for (size_t i = 0; moved && i < t->nx; i++)
        for (size_t j = 0; j < t->ny; j++)
            memcpy(wanted + byte_at(t, &t->to, i, j),
                   t->from.host + (t->verb == FILL ? 0 : byte_at(t, &t->from, i, j)), t->size);
    if (t->verb != READ) {
        // Another queue, which would not wait for a transfer that is still under way.
        Device other = *default_device();
        other.queue = new_queue(&other, 0);
        read_buffer(&other, t->to.buffer, 0, BYTES, t->to.host);
        CHECK_OK(clReleaseCommandQueue(other.queue));
    }
    CHECK(!memcmp(t->to.host, wanted, BYTES));
}

static void release_transfer(Transfer *t) {
    RELEASE_BUFFERS(t->from.buffer, t->to.buffer);
    free(t->from.host);
    free(t->to.host);
}

static void try_transfer(Transfer t, int status, bool is_async) {
    static unsigned char before[BYTES];
    memcpy(before, t.to.host, BYTES);
    cl_event done = NULL, gate = new_gate(default_device());
    bool is_gated = is_async && t.verb != READ && status == clblasSuccess;
    t.event = is_async ? &done : NULL;
    if (is_gated) t.wait_count = 1, t.wait_list = &gate;
    set_subject(describe, &t);

    CHECK_STATUS(transfer(&t), status);
    CHECK_EQUAL(done != NULL, is_async && status == clblasSuccess);
    if (is_gated) {
        CHECK(event_status(done) > CL_COMPLETE);
        check_outcome(&t, before, false);
    }
    open_gate(gate);
    if (is_gated) CHECK_OK(clWaitForEvents(1, &done));
    check_outcome(&t, before, status == clblasSuccess);

    if (done) wait_and_release(done);
    release_transfer(&t);
}

TEST(every_form_moves_its_submatrix_and_nothing_else) {
    clblasTeardown();
    Random random = 9;
    for (Verb verb = 0; verb < VERB_COUNT; verb++)
        for (Form form = 0; form < FORM_COUNT; form++)
            for (int round = 0; round < 60; round++)
                try_transfer(random_transfer(verb, form, &random), clblasSuccess, round % 2);
}

TEST(a_submatrix_outside_its_matrix_is_refused) {
    Random random = 10;
    for (Verb verb = 0; verb < VERB_COUNT; verb++)
        for (int fault = 0; fault < 12; fault++) {
            Transfer t = random_transfer(verb, SUB_MATRIX, &random);
            End *end = fault % 2 || verb == FILL ? &t.to : &t.from;
            switch (fault / 2) {
                case 0: end->x = end->rows - t.nx + 1; break;
                case 1: end->y = end->columns - t.ny + 1; break;
                case 2: end->rows = INT_MAX; break;
                case 3: end->columns = SIZE_MAX; break;
                case 4: end->x = SIZE_MAX; break;
                default: t.order = 2;
            }
            try_transfer(t, clblasInvalidValue, fault % 3 == 0);
        }
}

TEST(an_empty_submatrix_only_waits_and_read_and_copy_see_that_before_the_bounds) {
    Random random = 11;
    for (Verb verb = 0; verb < VERB_COUNT; verb++)
        for (int is_async = 0; is_async < 2; is_async++) {
            int if_out_of_bounds = verb == READ || verb == COPY ? clblasSuccess : clblasInvalidValue;
            Transfer inside = random_transfer(verb, SUB_MATRIX, &random);
            Transfer outside = random_transfer(verb, SUB_MATRIX, &random);
            inside.ny = outside.nx = 0;
            outside.to.x = outside.to.rows;
            try_transfer(inside, clblasSuccess, is_async);
            try_transfer(outside, if_out_of_bounds, is_async);
            if (verb == FILL) continue;
            Transfer vector = random_transfer(verb, VECTOR, &random);
            vector.nx = 0;
            try_transfer(vector, if_out_of_bounds, is_async);
        }
}

TEST(a_transfer_past_the_end_of_a_buffer_is_refused) {
    Random random = 12;
    const size_t offsets[] = {BYTES, SIZE_MAX / 2 + 1, SIZE_MAX};
    for (Verb verb = 0; verb < VERB_COUNT; verb++)
        for (Form form = 0; form < FORM_COUNT; form++)
            for (size_t i = 0; i < COUNT(offsets); i++) {
                Transfer t = random_transfer(verb, form, &random);
                (verb == READ || (verb == COPY && form == MATRIX) ? &t.from : &t.to)->offset = offsets[i];
                try_transfer(t, clblasInvalidValue, false);
            }
}

TEST(fill_takes_large_elements_only_where_they_are_contiguous) {
    static const struct { size_t size, padding; int status; } cases[] = {
        {32, 0, clblasSuccess},      {128, 0, clblasSuccess},     {32, 1, clblasInvalidValue},
        {12, 1, clblasInvalidValue}, {12, 0, clblasInvalidValue}, {256, 0, clblasInvalidValue}};
    Random random = 13;
    for (size_t i = 0; i < COUNT(cases); i++) {
        Transfer t = random_transfer(FILL, MATRIX, &random);
        t.size = cases[i].size, t.nx = t.ny = 3, t.to.ld = 3 + cases[i].padding;
        try_transfer(t, cases[i].status, false);
    }
}

TEST(a_failing_driver_gives_a_status_and_no_event) {
    Random random = 14;
    for (Verb verb = 0; verb < VERB_COUNT; verb++)
        for (int variant = 0; variant < 2 * FORM_COUNT; variant++) {
            Transfer t = random_transfer(verb, variant / 2, &random);
            const char *failed;
            long n = 0;
            do {
                cl_event done = NULL;
                t.event = variant % 2 ? &done : NULL;
                fail_nth_call(++n);
                int status = transfer(&t);
                failed = stop_failing();
                CHECK_EQUAL(status != clblasSuccess, failed != NULL);
                CHECK_EQUAL(done != NULL, t.event && !failed);
                CHECK_OK(clFinish(default_device()->queue));
                if (done) wait_and_release(done);
            } while (failed);
            release_transfer(&t);
        }
}
