// Seeded random numbers (splitmix64): a seed names the same test on every machine.
#ifndef RANDOM_H
#define RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t Random;

static inline uint64_t random_next(Random *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline size_t random_below(Random *state, size_t limit) {
    return random_next(state) % limit;
}

#define RANDOM_PICK(state, array) (array)[random_below(state, sizeof(array) / sizeof *(array))]

#endif
