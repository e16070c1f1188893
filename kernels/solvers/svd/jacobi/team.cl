// The work-items that share one small matrix, and its place in their memory. Each column of the matrix has the
// same column of V under it, so that one rotation serves both. Both parts are padded with zeros to whole vectors.

#if CPU_STYLE
#define SHARED private
#else
#define SHARED local
#endif

// The matrix is scaled so that its largest part has this exponent. The square of its norm is then still in range, and
// so are those of columns that are very much shorter.
#define WORKING_EXPONENT (DOUBLE ? 490 : 50)

// What one work-item tells the others about a column, or about a pair of them.
typedef struct {
    value turn;
    real size;
    int mark;
} Note;

// `top`, `height` and `pitch` count vectors: those of the matrix, those with V's, and those from column to column.
typedef struct {
    SPARE_FIELD;
    SHARED wide *first;
    SHARED Note *notes;
    int member, members, rows, columns, top, height, pitch;
} Team;

#define SHARED_FOR(index, from, to) \
    ROLLED_FOR (int index = (from) + team.member; index < (to); index += team.members)
#define MEET() barrier(CLK_LOCAL_MEM_FENCE)

INLINE SHARED wide *column_of(Team team, int j) { return team.first + j * team.pitch; }
INLINE SHARED value *elements_of(SHARED wide *column) { return (SHARED value *)column; }

// x^H y, for two columns of the matrix.
INLINE value inner_product(Team team, SHARED const wide *x, SHARED const wide *y) {
    Dot sum = no_products();
    ROLLED_FOR (int i = 0; i < team.top; i++) add_products(&sum, x[i], y[i]);
    return total(sum, true);
}

INLINE real squared_norm(Team team, SHARED const wide *x) {
    wide sum = WIDE_ZERO;
    ROLLED_FOR (int i = 0; i < team.top; i++) sum = MULTIPLY_ADD(x[i], x[i], sum);
    return sum_of_parts(sum);
}
