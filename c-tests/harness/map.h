// MAP(F, a, b, c) expands to F(a), F(b), F(c), for up to twelve arguments.
#ifndef MAP_H
#define MAP_H

#define MAP(F, ...) MAP_PICK(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(F, __VA_ARGS__)
#define MAP_PICK(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) MAP_##count
#define MAP_1(F, a) F(a)
#define MAP_2(F, a, ...) F(a), MAP_1(F, __VA_ARGS__)
#define MAP_3(F, a, ...) F(a), MAP_2(F, __VA_ARGS__)
#define MAP_4(F, a, ...) F(a), MAP_3(F, __VA_ARGS__)
#define MAP_5(F, a, ...) F(a), MAP_4(F, __VA_ARGS__)
#define MAP_6(F, a, ...) F(a), MAP_5(F, __VA_ARGS__)
#define MAP_7(F, a, ...) F(a), MAP_6(F, __VA_ARGS__)
#define MAP_8(F, a, ...) F(a), MAP_7(F, __VA_ARGS__)
#define MAP_9(F, a, ...) F(a), MAP_8(F, __VA_ARGS__)
#define MAP_10(F, a, ...) F(a), MAP_9(F, __VA_ARGS__)
#define MAP_11(F, a, ...) F(a), MAP_10(F, __VA_ARGS__)
#define MAP_12(F, a, ...) F(a), MAP_11(F, __VA_ARGS__)

#endif
