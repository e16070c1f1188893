// Transposes LANES x LANES elements in a CPU's registers.

INLINE void transpose(Lanes *square) {
#if COMPLEX || LANES == 1
    UNROLLED_FOR (int i = 0; i < LANES; i++) {
        UNROLLED_FOR (int j = 0; j < LANES; j++) {
            if (j >= i) continue;
            value held = square[i].lane[j];
            square[i].lane[j] = square[j].lane[i];
            square[j].lane[i] = held;
        }
    }
#else
    // Each round moves one bit of the lane's number into the vector's.
    UNROLLED_FOR (int bit = 1; bit < LANES; bit *= 2) {
        wide sorted[LANES];
        UNROLLED_FOR (int i = 0; i < LANES / 2; i++) {
            sorted[i] = (wide)(square[2 * i].whole.even, square[2 * i + 1].whole.even);
            sorted[i + LANES / 2] = (wide)(square[2 * i].whole.odd, square[2 * i + 1].whole.odd);
        }
        UNROLLED_FOR (int i = 0; i < LANES; i++) square[i].whole = sorted[i];
    }
#endif
}
