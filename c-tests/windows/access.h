// What the account Everyone may do with a file or a folder.
#ifndef ACCESS_H
#define ACCESS_H

#include <stdbool.h>

typedef enum { ONLY_READ, READ_AND_WRITE } Rights;

void allow_everyone(const char *path, Rights rights);
bool admits_everyone(const char *path);

#endif
