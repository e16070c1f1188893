// An error handler that never returns, as Octave's and R's. A good call must still be offloaded after it.
#include <cstddef>

extern "C" void dgemm_(const char *, const char *, const int &, const int &, const int &, const double &,
                       const double &, const int &, const double &, const int &, const double &, double &,
                       const int &, size_t, size_t);

extern "C" void xerbla_(const char *, const int &argument, size_t) { throw argument; }

int main() {
    double c = 5;
    try {
        dgemm_("N", "N", 1, 1, 1, 1, 2, 0, 3, 1, 1, c, 1, 1, 1);
        return 1;
    } catch (int argument) {
        dgemm_("N", "N", 1, 1, 1, 1, 2, 1, 3, 1, 1, c, 1, 1, 1);
        return argument != 8 || c != 11;
    }
}
