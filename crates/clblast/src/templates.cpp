// The C++ interface. Each instance of a template passes its arguments to the C function of its precision.

#include <complex>

#include "clblast.h"
#include "clblast_c.h"

namespace {

// Enums have the same values in both languages.
template <typename To, typename From> struct InC {
    static To of(From value) { return static_cast<To>(value); }
};

template <typename To, typename Real> struct InC<To, std::complex<Real>> {
    static To of(std::complex<Real> value) { return To{{value.real(), value.imag()}}; }
};

// The layouts are the same, and the library reads such arrays at any alignment.
template <typename To, typename Real> struct InC<To, const std::complex<Real> *> {
    static To of(const std::complex<Real> *values) { return reinterpret_cast<To>(values); }
};

template <typename... To, typename... From>
clblast::StatusCode call(CLBlastStatusCode (*function)(To...), From... arguments) {
    return static_cast<clblast::StatusCode>(function(InC<To, From>::of(arguments)...));
}

} // namespace

namespace clblast {

#include "routines.inc"

#define TEMP_BUFFER_SIZE(T, function)                                                                       \
    template <>                                                                                             \
    StatusCode GemmTempBufferSize<T>(Layout layout, Transpose a_transpose, Transpose b_transpose, size_t m, \
                                     size_t n, size_t k, size_t a_offset, size_t a_ld, size_t b_offset,     \
                                     size_t b_ld, size_t c_offset, size_t c_ld, cl_command_queue * queue,   \
                                     size_t & temp_buffer_size) {                                           \
        return call(function, layout, a_transpose, b_transpose, m, n, k, a_offset, a_ld, b_offset, b_ld,    \
                    c_offset, c_ld, queue, &temp_buffer_size);                                              \
    }
TEMP_BUFFER_SIZE(float, CLBlastSGemmTempBufferSize)
TEMP_BUFFER_SIZE(double, CLBlastDGemmTempBufferSize)
TEMP_BUFFER_SIZE(std::complex<float>, CLBlastCGemmTempBufferSize)
TEMP_BUFFER_SIZE(std::complex<double>, CLBlastZGemmTempBufferSize)
TEMP_BUFFER_SIZE(cl_half, CLBlastHGemmTempBufferSize)

StatusCode ClearCache() { return call(CLBlastClearCache); }
StatusCode FillCache(cl_device_id device) { return call(CLBlastFillCache, device); }

// There are no kernels of CLBlast's here, and so no parameters to give or to take.
using Parameters = std::unordered_map<std::string, size_t>;

StatusCode RetrieveParameters(cl_device_id, const std::string &, Precision, Parameters &) {
    return StatusCode::kSuccess;
}

StatusCode OverrideParameters(cl_device_id, const std::string &, Precision, const Parameters &) {
    return StatusCode::kSuccess;
}

} // namespace clblast
