// The matrices of a batch, as `model::Stack` describes them.

// A kernel's parameters for one stack.
#define STACK(type, name) global type *name##_data, Matrix name##_view, long name##_stride

// The buffer in which `name##_view` describes matrix `index`.
#define DATA_OF(name, index) (name##_data + (index) * name##_stride)
// The first element of that matrix, which is all that one needs of a column of neighbours.
#define START_OF(name, index) (DATA_OF(name, index) + name##_view.offset)
// That matrix as memory holds it, whatever triangle the view names.
#define DENSE(name, index) dense(DATA_OF(name, index), name##_view)

typedef struct {
    SPARE_FIELD;
    global stored *start;
    long down, across;
    int rows, columns;
    bool conjugated;
} Dense;

INLINE Dense dense(global stored *data, Matrix view) {
    Strided block = strided(view, 0, 0);
    Dense m;
    m.start = data + block.start;
    m.down = block.row_stride;
    m.across = block.column_stride;
    m.rows = (int)view_rows(view);
    m.columns = (int)view_columns(view);
    m.conjugated = block.conjugated;
    return m;
}

INLINE global stored *place_of(Dense m, long row, long column) {
    return m.start + row * m.down + column * m.across;
}

INLINE value get(Dense m, long row, long column) {
    return conjugate_if(m.conjugated, *place_of(m, row, column));
}

INLINE void put(Dense m, long row, long column, value v) {
    *place_of(m, row, column) = conjugate_if(m.conjugated, v);
}

// This work-item's number in the whole grid.
#define GLOBAL_ITEM ((long)GROUP * GROUP_SIZE + ITEM)
