// Sixteen bytes from any even address, with zeros after the first `bytes`. It reads the two aligned chunks
// around them, but neither unless it holds a wanted byte.
INLINE uint4 shifted_chunk(global const uchar *from, int bytes) {
    int skipped = (size_t)from % 16;
    global const uint4 *aligned = (global const uint4 *)(from - skipped);
    uint8 both = (uint8)(bytes > 0 ? aligned[0] : 0, bytes > 0 && skipped + bytes > 16 ? aligned[1] : 0);
    both = skipped & 8 ? both.s23456777 : both;
    both = skipped & 4 ? both.s12345677 : both;
    uint4 words = skipped & 2 ? both.s0123 >> 16 | both.s1234 << 16 : both.s0123;
    int4 kept = bytes - (int4)(0, 4, 8, 12);
    return words & as_uint4(((kept > 0) & 0xffff) | (kept > 2));
}
