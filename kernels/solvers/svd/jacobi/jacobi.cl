// The whole SVD of small matrices that are not wide, by one-sided Jacobi. A group has room for one of order DEPTH,
// and shares it among `teams` smaller ones. The results do not depend on how many those are.

#define MOST_VECTORS (DEPTH * (2 * DEPTH / LANES + 1))
#define MOST_COLUMNS (NOTES_PER_DEPTH * DEPTH)

// Puts A above the identity, and adds the identity's columns up to `held`. Notes the exponents of the largest
// element of each column, and of the smallest that is not zero.
INLINE void take_matrix(Team team, Dense a, int held) {
    SHARED_FOR (j, 0, held) {
        SHARED wide *column = column_of(team, j);
        ROLLED_FOR (int i = 0; i < team.height; i++) column[i] = WIDE_ZERO;
        if (j >= team.columns) {
            elements_of(column)[j] = ONE;
            continue;
        }
        if (team.height > team.top) elements_of(column + team.top)[j] = ONE;
        Magnitude largest = 0, smallest = MAGNITUDE_OF((real)INFINITY);
        ROLLED_FOR (int i = 0; i < team.rows; i++) {
            Magnitude own = magnitude_of(elements_of(column)[i] = get(a, i, j));
            largest = max(largest, own);
            smallest = own == 0 ? smallest : min(smallest, own);
        }
        team.notes[j].mark = exponent_of(largest);
        team.notes[j].size = exponent_of(smallest);
    }
}

// Returns the exponent that the matrix had. One that is not finite becomes zeros.
INLINE int scale_matrix(Team team) {
    int exponent = ALL_ZERO;
    ROLLED_FOR (int j = 0; j < team.columns; j++) exponent = max(exponent, team.notes[j].mark);
    real2 power = power_of_two(WORKING_EXPONENT - exponent);
    SHARED_FOR (j, 0, team.columns) {
        SHARED wide *column = column_of(team, j);
        ROLLED_FOR (int i = 0; i < team.top; i++)
            column[i] = exponent == NOT_FINITE ? WIDE_ZERO : column[i] * power.x * power.x * power.y;
    }
    return exponent;
}

// The exponent that the smallest element has once the matrix is scaled.
INLINE int smallest_exponent(Team team, int exponent) {
    int smallest = exponent;
    ROLLED_FOR (int j = 0; j < team.columns; j++) smallest = min(smallest, (int)team.notes[j].size);
    return smallest - exponent + WORKING_EXPONENT;
}

// Note k comes to name the column that is the k-th longest.
INLINE void sort_columns(Team team) {
    SHARED_FOR (j, 0, team.columns) team.notes[j].size = squared_norm(team, column_of(team, j));
    MEET();
    SHARED_FOR (j, 0, team.columns) {
        real own = team.notes[j].size;
        int place = 0;
        ROLLED_FOR (int other = 0; other < team.columns; other++)
            place += team.notes[other].size > own || (team.notes[other].size == own && other < j);
        team.notes[place].mark = j;
    }
    MEET();
}

INLINE void put_values(Team team, global real *to, int exponent) {
    real2 power = exponent == NOT_FINITE ? (real2)NAN : power_of_two(exponent - WORKING_EXPONENT);
    SHARED_FOR (k, 0, team.columns)
        to[k] = sqrt(team.notes[team.notes[k].mark].size) * power.x * power.x * power.y;
}

// From the vector at `depth` of each sorted column.
INLINE void put_columns(Team team, Dense to, int depth, bool conjugated) {
    ROLLED_FOR (int j = 0; j < to.columns; j++) {
        SHARED const value *from = elements_of(sorted_column(team, j) + depth);
        SHARED_FOR (i, 0, to.rows) put(to, i, j, conjugate_if(conjugated, from[i]));
    }
}

// `right` is the transpose of VT. A side that is not wanted has no columns.
KERNEL jacobi(STACK(stored, a), STACK(real, values), STACK(stored, left), STACK(stored, right),
              STACK(int, info), long count, long teams, long pitch, long keeps_info) {
    SHARED wide vectors[MOST_VECTORS];
    SHARED Note notes[MOST_COLUMNS];
    SHARED int needed_sweeps;
    if (ITEM == 0) needed_sweeps = 1;

    Team team;
    team.members = GROUP_SIZE == 1 ? 1 : GROUP_SIZE / (int)teams;
    team.member = GROUP_SIZE == 1 ? 0 : ITEM % team.members;
    int seat = ITEM / team.members, basis = (int)view_columns(left_view);
    // Teams beyond the batch repeat its last matrix, and write nothing.
    long wanted = (long)GROUP * teams + seat, index = min(wanted, count - 1);
    team.rows = (int)view_rows(a_view);
    team.columns = (int)view_columns(a_view);
    team.top = WIDES_IN(team.rows);
    team.height = team.top + WIDES_IN((int)view_columns(right_view));
    team.pitch = (int)pitch;
    team.first = vectors + seat * max(basis, team.columns) * team.pitch;
    team.notes = notes + seat * team.columns;

    take_matrix(team, DENSE(a, index), max(basis, team.columns));
    MEET();
    int exponent = scale_matrix(team), smallest = smallest_exponent(team, exponent);
    MEET();
    bool has_failed = !orthogonalise(team, smallest, &needed_sweeps) || exponent == NOT_FINITE;
    sort_columns(team);
    if (wanted < count) {
        put_values(team, START_OF(values, index), exponent);
        if (team.member == 0 && (has_failed || !keeps_info)) *START_OF(info, index) = has_failed;
        put_columns(team, DENSE(right, index), team.top, true);
    }
    MEET();
    form_basis(team, basis);
    if (wanted < count) put_columns(team, DENSE(left, index), 0, false);
}
