// Preloaded under CLBlast's testers, which would skip half precision on a device without cl_khr_fp16.

namespace clblast {

class Device;
template <typename T> bool PrecisionSupported(const Device &);
template <> bool PrecisionSupported<unsigned short>(const Device &) { return true; }

} // namespace clblast
