// A work-item's sums are in neighbouring columns.
#define COLUMN_OFFSET(c) (c)
