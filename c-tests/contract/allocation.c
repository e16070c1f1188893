// MatrixSizeInfo and the CreateMatrix functions, which need no Setup.
#include "harness/test.h"

static size_t size_and_release(cl_mem buffer) {
    size_t bytes;
    cl_mem_flags flags;
    CHECK_OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    CHECK_OK(clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    CHECK(!(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)));
    RELEASE_BUFFERS(buffer);
    return bytes;
}

TEST(size_info_pads_the_leading_dimension) {
    clblasTeardown();
    size_t ld, bytes;
    CHECK_OK(clblasMatrixSizeInfo(clblasColumnMajor, 5, 7, 4, 2, &ld, &bytes));
    CHECK(ld == 7 && bytes == 7 * 7 * 4);
    CHECK_OK(clblasMatrixSizeInfo(clblasRowMajor, 5, 7, 8, 2, &ld, &bytes));
    CHECK(ld == 9 && bytes == 9 * 5 * 8);
    CHECK_OK(clblasMatrixSizeInfo(clblasRowMajor, 0, 0, 0, 0, &ld, &bytes));
    CHECK(ld == 0 && bytes == 0);
    CHECK_OK(clblasMatrixSizeInfo(clblasRowMajor, 1 << 20, 1 << 20, 4, 0, NULL, &bytes));
    CHECK(bytes == (size_t)4 << 40);
    CHECK_OK(clblasMatrixSizeInfo(clblasRowMajor, 5, 7, 8, 2, NULL, NULL));
    CHECK_STATUS(clblasMatrixSizeInfo(2, 5, 7, 8, 2, NULL, NULL), clblasInvalidValue);
}

TEST(create_matrix_allocates_that_size) {
    clblasTeardown();
    cl_context context = default_device()->context;
    size_t ld, bytes;
    cl_int status = 1;
    cl_mem matrix = clblasCreateMatrix(context, clblasRowMajor, 5, 7, 8, 2, &ld, &bytes, &status);
    CHECK(status == CL_SUCCESS && ld == 9 && bytes == 360 && size_and_release(matrix) == 360);
    matrix = clblasCreateMatrix(context, clblasColumnMajor, 5, 7, 4, 0, NULL, NULL, NULL);
    CHECK_EQUAL(size_and_release(matrix), 140);

    CHECK(!clblasCreateMatrix(NULL, clblasRowMajor, 5, 7, 4, 0, NULL, NULL, &status));
    CHECK_STATUS(status, CL_INVALID_CONTEXT);
    CHECK(!clblasCreateMatrix(context, clblasRowMajor, 0, 7, 4, 0, NULL, NULL, &status));
    CHECK_STATUS(status, CL_INVALID_BUFFER_SIZE);
    CHECK(!clblasCreateMatrix(context, clblasRowMajor, SIZE_MAX / 2 + 2, 2, 4, 0, NULL, NULL, &status));
    CHECK(status != CL_SUCCESS);
}

TEST(create_matrix_with_ld_checks_it_and_does_not_wrap) {
    cl_context context = default_device()->context;
    size_t bytes;
    cl_int status = 1;
    cl_mem matrix = clblasCreateMatrixWithLd(context, clblasColumnMajor, 5, 7, 4, 6, &bytes, &status);
    CHECK(status == CL_SUCCESS && bytes == 168 && size_and_release(matrix) == 168);
    matrix = clblasCreateMatrixWithLd(context, clblasRowMajor, 5, 7, 4, 7, NULL, NULL);
    CHECK_EQUAL(size_and_release(matrix), 140);
    matrix = clblasCreateMatrixWithLd(context, clblasRowMajor, 1 << 15, 1, 1, 1 << 16, NULL, NULL);
    CHECK_EQUAL(size_and_release(matrix), 0x1p31);

    CHECK(!clblasCreateMatrixWithLd(context, clblasRowMajor, 5, 7, 4, 6, NULL, &status));
    CHECK_STATUS(status, clblasInvalidValue);
    CHECK(!clblasCreateMatrixWithLd(context, clblasColumnMajor, 5, 7, 4, 4, NULL, NULL));
}

TEST(create_matrix_from_host_uploads_in_both_orders) {
    enum { ROWS = 3, COLUMNS = 4, LD = 5, HOST_LD = 7, HOST_OFFSET = 2 };
    Device *device = default_device();
    for (clblasOrder order = clblasRowMajor; order <= clblasColumnMajor; order++) {
        size_t lines = order == clblasRowMajor ? ROWS : COLUMNS, length = ROWS + COLUMNS - lines;
        int host[40], copy[COLUMNS * LD];
        for (int i = 0; i < 40; i++) host[i] = i;
        cl_int status = 1;
        cl_mem matrix = clblasCreateMatrixFromHost(device->context, order, ROWS, COLUMNS, sizeof(int), LD,
                                                   host, HOST_OFFSET, HOST_LD, device->queue, 0, NULL,
                                                   &status);
        memset(host, 0, sizeof host);
        CHECK_OK(status);
        read_buffer(device, matrix, 0, lines * LD * sizeof(int), copy);
        for (size_t line = 0; line < lines; line++)
            for (size_t i = 0; i < length; i++)
                CHECK_EQUAL(copy[line * LD + i], HOST_OFFSET + line * HOST_LD + i);
        CHECK_EQUAL(size_and_release(matrix), lines * LD * sizeof(int));

        // A failed upload must not leave the buffer behind.
        CHECK(!clblasCreateMatrixFromHost(device->context, order, ROWS, COLUMNS, sizeof(int), LD, host, 0,
                                          HOST_LD, NULL, 0, NULL, &status));
        CHECK_STATUS(status, clblasInvalidCommandQueue);
    }
}
