// Finds the principal components of a cloud of points from the SVD of the centred data.
#include <math.h>
#include <stdio.h>

#include "support/example.h"

enum { POINTS = 1000, AXES = 3 };

int main(void) {
    cl_command_queue queue = start();

    // A wavy ellipse about (5, 6, 7). Its long axis is (2, 2, 1) / 3.
    const double axes[AXES][AXES] = {{2, 2, 1}, {1, -2, 2}, {2, -1, -2}}, lengths[AXES] = {3, 1, 0.1};
    static float points[POINTS][AXES], ones[POINTS];
    for (int i = 0; i < POINTS; i++) {
        double angle = 2 * acos(-1) * i / POINTS, along[AXES] = {cos(angle), sin(angle), cos(5 * angle)};
        for (int j = 0; j < AXES; j++) {
            points[i][j] = 5 + j;
            for (int k = 0; k < AXES; k++) points[i][j] += along[k] * lengths[k] * axes[k][j] / 3;
        }
        ones[i] = 1;
    }
    cl_mem X = UPLOAD(points), e = UPLOAD(ones), mean = new_buffer(NULL, AXES * sizeof(float));
    cl_mem S = new_buffer(NULL, AXES * sizeof(float)), VT = new_buffer(NULL, AXES * AXES * sizeof(float));
    cl_mem info = new_buffer(NULL, sizeof(cl_int));

    // mean = X^T e / POINTS, and then X = X - e mean^T.
    check(clblasSgemv(clblasRowMajor, clblasTrans, POINTS, AXES, 1.0f / POINTS, X, 0, AXES, e, 0, 1,
                      0, mean, 0, 1, 1, &queue, 0, NULL, NULL));
    check(clblasSger(clblasRowMajor, POINTS, AXES, -1, e, 0, 1, mean, 0, 1, X, 0, AXES, 1, &queue, 0,
                     NULL, NULL));
    check(clblasSgesvd(clblasRowMajor, clblasNoVectors, clblasThinVectors, POINTS, AXES, X, 0, AXES,
                       S, 0, NULL, 0, 0, VT, 0, AXES, info, 0, 1, &queue, 0, NULL, NULL));
    check_info(info);

    float values[AXES], components[AXES][AXES];
    check(clblasReadVector(AXES, sizeof(float), S, 0, values, 0, queue, 0, NULL));
    check(clblasReadVector(AXES * AXES, sizeof(float), VT, 0, components, 0, queue, 0, NULL));
    for (int k = 0; k < AXES; k++) {
        // A component's sign is arbitrary.
        const float *v = components[k], sign = copysignf(1, v[0]);
        printf("variance %.3f along %5.2f %5.2f %5.2f\n", values[k] * values[k] / POINTS, sign * v[0],
               sign * v[1], sign * v[2]);
    }
    //> variance 4.500 along  0.67  0.67  0.33
    //> variance 0.500 along  0.33 -0.67  0.67
    //> variance 0.005 along  0.67 -0.33 -0.67

    finish();
}
