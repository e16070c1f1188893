// What the front end adds to the library: CLBlast's statuses and conventions, and doing without Setup.

#include <clBLAS-ext.h>
#include <clblast.h>
#include <clblast_c.h>
#include <clblast_half.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

using namespace clblast;
using Complex = std::complex<float>;
using Floats = std::vector<float>;

#define CHECK(condition)                                                             \
    if (!(condition)) {                                                              \
        std::printf("FAILED at line %d: %s\nlast error: %s\n", __LINE__, #condition, \
                    clblasLastErrorMessage());                                       \
        std::exit(1);                                                                \
    }
#define CHECK_STATUS(call, status) CHECK(static_cast<int>(call) == (status))
#define CHECK_OK(call) CHECK_STATUS(call, 0)

static cl_context context;
static cl_device_id device;
static cl_command_queue queue;
static bool hides_doubles;

// Stands before the driver's, to pose as a device without double precision.
extern "C" cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t size, void *value,
                                  size_t *needed) {
    auto driver = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, "clGetDeviceInfo"));
    cl_int status = driver(id, name, size, value, needed);
    if (!hides_doubles || !value || status != CL_SUCCESS) return status;
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG) std::memset(value, 0, size);
    if (name == CL_DEVICE_EXTENSIONS)
        while (char *found = std::strstr(static_cast<char *>(value), "fp64")) *found = '-';
    return status;
}

template <typename T> struct Buffer {
    cl_mem handle;
    size_t length;

    Buffer(std::vector<T> values) : length(values.size()) {
        handle = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, length * sizeof(T), values.data(), nullptr);
        CHECK(handle);
    }
    Buffer(std::initializer_list<T> values) : Buffer(std::vector<T>(values)) {}
    Buffer(const Buffer &) = delete;
    ~Buffer() { clReleaseMemObject(handle); }
    operator cl_mem() const { return handle; }

    std::vector<T> read() const {
        std::vector<T> values(length);
        CHECK_OK(clEnqueueReadBuffer(queue, handle, CL_TRUE, 0, length * sizeof(T), values.data(), 0, nullptr,
                                     nullptr));
        return values;
    }
    bool holds(std::vector<T> wanted) const { return read() == wanted; }
};

static void open_device() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    CHECK_OK(clGetPlatformIDs(16, platforms, &count));
    for (cl_device_type type : {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}})
        for (cl_uint i = 0; i < count && i < 16 && !device; i++)
            clGetDeviceIDs(platforms[i], type, 1, &device, nullptr);
    CHECK(device);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    CHECK(queue);
}

static void one_success_and_one_refusal() {
    Buffer<float> x{1, 2}, y{10, 20};
    cl_event event = nullptr;
    CHECK_STATUS(Axpy<float>(2, 2, x, 0, 0, y, 0, 1, &queue, &event), -1013);
    CHECK(!event && std::strstr(clblasLastErrorMessage(), "CLBlastSaxpy: x_inc is 0"));
    CHECK_OK(Axpy<float>(2, 2, x, 0, 1, y, 0, 1, &queue, &event));
    CHECK_OK(clWaitForEvents(1, &event));
    CHECK_OK(clReleaseEvent(event));
    CHECK(y.holds({12, 24}));
}

static void indices_count_from_0() {
    Buffer<float> x{9, 2, -5, 5, -1, 1, -5}, zeros{0, 0, 0};
    Buffer<cl_uint> found{7, 7, 7, 7, 7, 7, 7};
    CHECK_OK(Amax<float>(6, found, 1, x, 1, 1, &queue));
    CHECK_OK(Amin<float>(6, found, 2, x, 1, 1, &queue));
    CHECK_OK(Max<float>(6, found, 3, x, 1, 1, &queue));
    CHECK_OK(Min<float>(3, found, 4, x, 0, 2, &queue));
    CHECK_OK(Amax<float>(3, found, 5, zeros, 0, 1, &queue));
    CHECK(found.holds({7, 1, 3, 2, 1, 0, 7}));

    Buffer<Complex> z{{-3, -3}, {1, 0}, {5, 0}};
    CHECK_OK(Max<Complex>(3, found, 0, z, 0, 1, &queue));
    CHECK_OK(Min<Complex>(3, found, 6, z, 0, 1, &queue));
    CHECK(found.holds({0, 1, 3, 2, 1, 0, 1}));
}

static void complex_results_count_complex_elements() {
    Buffer<Complex> x{{3, 0}, {0, -4}}, results(std::vector<Complex>(4, {9, 9}));
    CHECK_OK(Nrm2<Complex>(2, results, 1, x, 0, 1, &queue));
    CHECK_OK(Asum<Complex>(2, results, 2, x, 0, 1, &queue));
    CHECK_OK(Sum<Complex>(2, results, 3, x, 0, 1, &queue));
    CHECK(results.holds({{9, 9}, {5, 9}, {7, 9}, {3, -4}}));
    Buffer<float> half_an_element{9};
    CHECK_STATUS(Nrm2<Complex>(2, half_an_element, 0, x, 0, 1, &queue), -2042);
}

// CLBlast answers these with "not implemented".
static void routines_that_clblast_only_declares() {
    Buffer<float> s{3, 4, 0, 0};
    CHECK_OK(Rotg<float>(s, 0, s, 1, s, 2, s, 3, &queue));
    Floats rotation = s.read();
    CHECK(std::fabs(rotation[0] - 5) + std::fabs(rotation[2] - 0.6) + std::fabs(rotation[3] - 0.8) < 1e-5);

    Buffer<float> x{4, 1}, y{2, 3};
    CHECK_OK(Rot<float>(2, x, 0, 1, y, 0, 1, 0, 1, &queue));
    CHECK(x.holds({2, 3}) && y.holds({-4, -1}));

    // d1, d2, x1 and y1, then the five parameters.
    Buffer<float> m{2, 1, 4, 2, 9, 9, 9, 9, 9}, u{4}, v{2};
    CHECK_OK(Rotmg<float>(m, 0, m, 1, m, 2, m, 3, m, 4, &queue));
    CHECK_OK(Rotm<float>(1, u, 0, 1, v, 0, 1, m, 4, &queue));
    CHECK(u.holds({4.5}) && v.holds({0}));

    // The lower triangle (2 0; 1 4), as a band and packed.
    Buffer<float> a{2, 1, 4, 0}, b{2, 9}, c{2, 9};
    CHECK_OK(Tbsv<float>(Layout::kColMajor, Triangle::kLower, Transpose::kNo, Diagonal::kNonUnit, 2, 1, a, 0,
                         2, b, 0, 1, &queue));
    CHECK_OK(Tpsv<float>(Layout::kColMajor, Triangle::kLower, Transpose::kNo, Diagonal::kUnit, 2, a, 0, c, 0,
                         1, &queue));
    CHECK(b.holds({1, 2}) && c.holds({2, 7}));
}

static void syrk_and_herk_take_either_transposition() {
    for (Transpose op : {Transpose::kYes, Transpose::kConjugate}) {
        Buffer<Complex> a{{1, 2}, {0, 1}}, c{{9, 9}, {9, 9}};
        CHECK_OK(
            Syrk<Complex>(Layout::kColMajor, Triangle::kUpper, op, 1, 2, 1, a, 0, 2, 0, c, 0, 1, &queue));
        CHECK_OK(Herk<float>(Layout::kColMajor, Triangle::kUpper, op, 1, 2, 1, a, 0, 2, 0, c, 1, 1, &queue));
        CHECK(c.holds({{-4, 4}, {6, 0}}));
    }
}

static void bad_arguments_get_clblasts_status_and_change_nothing() {
    const Floats contents{1, 2, 3, 4};
    Buffer<float> a(contents), b(contents), c(contents);
    const auto column = Layout::kColMajor;
    const auto no = Transpose::kNo;
    const auto mode = KernelMode::kConvolution;
    const size_t offsets[] = {0, 3}, minus_one = -1;
    const float ones[] = {1, 1};
    cl_command_queue null_queue = nullptr;

    CHECK_STATUS(Gemm<float>(column, no, no, 2, 2, 0, 1, a, 0, 2, b, 0, 2, 0, c, 0, 2, &queue), -1017);
    CHECK_STATUS(Gemm<float>(column, no, no, 2, 2, 2, 1, a, 0, 1, b, 0, 2, 0, c, 0, 2, &queue), -1016);
    CHECK_STATUS(Gemm<float>(column, no, no, 2, 2, 2, 1, a, 0, 2, nullptr, 0, 2, 0, c, 0, 2, &queue), -1021);
    CHECK_STATUS(Gemm<float>(column, no, no, 2, 2, 2, 1, a, 0, 2, b, 0, 2, 0, c, 1, 2, &queue), -1009);
    // clBLAS's own values are wild here.
    for (int wild : {0, 1, 100, 114, -1}) {
        CHECK_STATUS(Gemm<float>(Layout(wild), no, no, 2, 2, 2, 1, a, 0, 2, b, 0, 2, 0, c, 0, 2, &queue),
                     -30);
        CHECK_STATUS(Omatcopy<float>(column, Transpose(wild), 2, 2, 1, a, 0, 2, c, 0, 2, &queue), -30);
    }
    CHECK_STATUS(Scal<float>(4, 2, c, 0, 1, nullptr), -36);
    CHECK_STATUS(Copy<float>(4, a, 0, 1, c, 0, 1, &null_queue), -36);
    CHECK_STATUS(Scal<float>(2, 2, c, 1, minus_one, &queue), -1013);
    CHECK_STATUS(Copy<float>(2, a, 0, 1, c, 0, (size_t{1} << 32) + 1, &queue), -1012);

    CHECK_STATUS(GemmStridedBatched<float>(column, no, no, 1, 1, 1, 1, a, 0, 1, 1, b, 0, 1, 1, 0, c, 0, 1, 1,
                                           0, &queue),
                 -2049);
    for (size_t count : {1, 2}) {
        auto into_one_c = [&](auto one) {
            return GemmStridedBatched(column, no, no, 1, 1, 1, one, a, 0, 1, 0, b, 0, 1, 0, one, c, 0, 1, 0,
                                      count, &queue);
        };
        for (StatusCode status : {into_one_c(1.0f), into_one_c(1.0), into_one_c(Complex(1)),
                                  into_one_c(std::complex<double>(1)), into_one_c(FloatToHalf(1))})
            CHECK_STATUS(status, -1017);
    }
    CHECK_STATUS(AxpyBatched<float>(1, ones, a, offsets, 1, c, offsets, 1, 0, &queue), -2049);
    CHECK_STATUS(AxpyBatched<float>(2, ones, a, offsets, 1, c, offsets, 1, 2, &queue), -1008);
    CHECK_STATUS(AxpyBatched<float>(1, nullptr, a, offsets, 1, c, offsets, 1, 2, &queue), -30);

    CHECK_STATUS(Dot<float>(0, nullptr, 0, nullptr, 0, 1, nullptr, 0, 1, &queue), -1017);
    CHECK_STATUS(Dot<float>(4, nullptr, 0, a, 0, 1, b, 0, 1, &queue), -2043);
    CHECK_STATUS(Dot<float>(4, c, 4, a, 0, 1, b, 0, 1, &queue), -2042);
    CHECK_STATUS(Dot<float>(4, c, 0, a, 0, 1, b, 1, 1, &queue), -1007);
    CHECK_STATUS(Asum<float>(4, c, 0, nullptr, 0, 1, &queue), -1019);
    CHECK_STATUS(Amin<float>(4, c, minus_one, a, 0, 1, &queue), -2042);

    CHECK_STATUS(Had<float>(4, 1, a, 0, 1, b, 0, 1, 0, nullptr, 0, 1, &queue), -2038);
    CHECK_STATUS(Had<float>(4, 1, a, 0, 1, b, 0, 1, 0, c, 0, 0, &queue), -2037);
    CHECK_STATUS(Had<float>(4, 1, a, 0, 1, b, 0, 1, 0, c, 1, 1, &queue), -2036);

    CHECK_STATUS(Im2col<float>(mode, 1, 2, 2, 1, 1, 0, 0, 0, 1, 1, 1, a, 0, c, 0, &queue), -1017);
    CHECK_STATUS(Im2col<float>(mode, 1, 2, 2, 1, 1, 1, 0, 1, 1, 1, 1, a, 0, c, 0, &queue), -1010);
    CHECK_STATUS(Col2im<float>(mode, 1, 2, 2, 1, 1, 0, 0, 1, 1, 1, 1, a, 0, c, 1, &queue), -1011);
    CHECK_STATUS(Convgemm<float>(mode, 1, 2, 2, 1, 1, 0, 0, 1, 1, 1, 1, 1, 0, a, 0, b, 0, c, 0, &queue),
                 -2049);
    CHECK_STATUS(Convgemm<float>(mode, 1, 2, 2, 1, 1, 0, 0, 1, 1, 1, 1, 2, 1, a, 0, b, 0, c, 0, &queue),
                 -1009);
    CHECK(a.holds(contents) && b.holds(contents) && c.holds(contents));
}

static void calls_about_clblasts_kernels_are_harmless() {
    std::unordered_map<std::string, size_t> parameters{{"WGS", 3}};
    const char *name = "WGS";
    size_t bytes = 1;
    CHECK_OK(FillCache(device));
    CHECK_OK(OverrideParameters(device, "Xaxpy", Precision::kSingle, parameters));
    CHECK_OK(CLBlastOverrideParameters(device, "Xaxpy", CLBlastPrecisionSingle, 1, &name, &bytes));
    CHECK_OK(RetrieveParameters(device, "Xaxpy", Precision::kSingle, parameters));
    CHECK(parameters.size() == 1 && parameters["WGS"] == 3);
    CHECK_OK(ClearCache());

    const auto no = Transpose::kNo;
    Buffer<float> a{2}, c{1}, temp{7};
    CHECK_OK(Gemm<float>(Layout::kRowMajor, no, no, 1, 1, 1, 3, a, 0, 1, a, 0, 1, 1, c, 0, 1, &queue, nullptr,
                         temp));
    CHECK_OK(CLBlastSgemmWithTempBuffer(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 1, 1,
                                        1, 1, a, 0, 1, a, 0, 1, 1, c, 0, 1, &queue, nullptr, temp));
    CHECK(c.holds({17}) && temp.holds({7}));
    // ClearCache has not torn the library down.
    CHECK_OK(clblasScopy(1, a, 0, 1, c, 0, 1, 1, &queue, 0, nullptr, nullptr));
}

template <typename T> static void a_temp_buffer_can_be_made() {
    const auto no = Transpose::kNo;
    for (size_t n : {1, 1000}) {
        size_t bytes = 0;
        CHECK_OK(GemmTempBufferSize<T>(Layout::kRowMajor, no, no, n, n, n, 0, n, 0, n, 0, n, &queue, bytes));
        Buffer<T> temp(std::vector<T>(bytes / sizeof(T)));
        CHECK(temp.length * sizeof(T) == bytes);
    }
}

static cl_uint references(cl_context counted) {
    cl_uint count = 0;
    CHECK_OK(clGetContextInfo(counted, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr));
    return count;
}

static void clear_cache_lets_go_of_a_context() {
    cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, nullptr);
    cl_mem x = clCreateBuffer(own, CL_MEM_READ_WRITE, sizeof(float), nullptr, nullptr);
    CHECK_OK(Scal<float>(1, 2, x, 0, 1, &own_queue));
    CHECK_OK(clFinish(own_queue));
    CHECK_OK(clReleaseMemObject(x));
    CHECK_OK(clReleaseCommandQueue(own_queue));
    CHECK_OK(ClearCache());
    // The driver's own threads may take a moment to drop the finished command.
    for (int tries = 0; references(own) > 1 && tries < 1000; tries++)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    CHECK(references(own) == 1);
    CHECK_OK(clReleaseContext(own));
}

static void the_teardown_of_another_does_not_matter() {
    Buffer<float> one{1}, count{0};
    std::atomic<int> calls{0};
    std::thread other([&] {
        for (int torn_down = 0; calls < 20; std::this_thread::yield())
            if (torn_down++ < 100'000) clblasTeardown();
    });
    for (; calls < 20; calls++) CHECK_OK(Axpy<float>(1, 1, one, 0, 1, count, 0, 1, &queue));
    other.join();
    clblasTeardown();
    CHECK_OK(Axpy<float>(1, 1, one, 0, 1, count, 0, 1, &queue));
    CHECK(count.holds({21}));
}

static void a_device_without_doubles() {
    hides_doubles = true;
    clblasTeardown();
    Buffer<double> x{1};
    Buffer<half> h{FloatToHalf(1.5)};
    CHECK_STATUS(Scal<double>(1, 2, x, 0, 1, &queue), -2044);
    CHECK_OK(Scal<half>(1, FloatToHalf(2), h, 0, 1, &queue));
    CHECK(x.holds({1}) && HalfToFloat(h.read()[0]) == 3);
}

int main(int argc, char **) {
    open_device();
    one_success_and_one_refusal();
    if (argc > 1) return 0;
    indices_count_from_0();
    complex_results_count_complex_elements();
    routines_that_clblast_only_declares();
    syrk_and_herk_take_either_transposition();
    bad_arguments_get_clblasts_status_and_change_nothing();
    calls_about_clblasts_kernels_are_harmless();
    a_temp_buffer_can_be_made<half>();
    a_temp_buffer_can_be_made<float>();
    a_temp_buffer_can_be_made<double>();
    a_temp_buffer_can_be_made<Complex>();
    a_temp_buffer_can_be_made<std::complex<double>>();
    clear_cache_lets_go_of_a_context();
    the_teardown_of_another_does_not_matter();
    a_device_without_doubles();
}
