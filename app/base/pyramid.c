#include "base/pyramid.h"

#include "base/parallel.h"

#define MIN_INDEXED_INTERVALS 512
#define CELL_BYTES_PER_INTERVAL 3
#define INTERVALS_PER_TOTAL 64
#define MAX_SHIFT 62
#define HASH_BITS 13 /* twice the states that a piece can hold */

/* A cell while it is built. States are numbered within the piece. */
typedef struct {
    guint n;
    guint16 state[LENS_CELL_STATES];
    float ticks[LENS_CELL_STATES];
} Cell;

/* Scratch space for one piece after another. */
typedef struct {
    guint16 buckets[1 << HASH_BITS]; /* a state's number + 1, or 0 */
    guint16 bucket_of[LENS_PIECE_INTERVALS];
    LensPieceTotal totals[LENS_PIECE_INTERVALS];
    guint n_states;
    guint16 state_of[LENS_PIECE_INTERVALS]; /* of each interval */

    /* The cell being summed. */
    float ticks[LENS_PIECE_INTERVALS];
    guint16 seen[LENS_PIECE_INTERVALS + 1];
    guint n_seen;

    Cell cells[LENS_PIECE_INTERVALS / 4];
} Builder;

static guint number_state(Builder *builder, guint32 state) {
    guint bucket = (state * 2654435761U) >> (32 - HASH_BITS);
    for (; builder->buckets[bucket]; bucket = (bucket + 1) % (1 << HASH_BITS)) {
        if (builder->totals[builder->buckets[bucket] - 1].state == state)
            return builder->buckets[bucket] - 1;
    }
    guint number = builder->n_states++;
    builder->buckets[bucket] = number + 1;
    builder->bucket_of[number] = bucket;
    builder->totals[number] = (LensPieceTotal){.state = state, .min = G_MAXINT64};
    return number;
}

static void sum_states(Builder *builder, const LensIntervals *intervals, LensPiece *piece) {
    while (builder->n_states > 0)
        builder->buckets[builder->bucket_of[--builder->n_states]] = 0;
    for (gsize i = piece->first; i < piece->last; i++) {
        guint number = number_state(builder, lens_intervals_state(intervals, i));
        LensPieceTotal *total = &builder->totals[number];
        LensTime length = intervals->end[i] - intervals->start[i];
        builder->state_of[i - piece->first] = number;
        const gboolean counts = !lens_intervals_is_repeat(intervals, i);
        total->count += counts;
        total->total += length;
        total->min = MIN(total->min, counts ? length : G_MAXINT64);
        total->max = MAX(total->max, length);
    }
    if (builder->n_states * INTERVALS_PER_TOTAL <= piece->last - piece->first) {
        piece->n_totals = builder->n_states;
        piece->totals = g_memdup2(builder->totals, piece->n_totals * sizeof *piece->totals);
    }
}

/* A state with no length still counts as present. */
static inline void add_ticks(Builder *builder, guint state, float ticks) {
    builder->seen[builder->n_seen] = state;
    builder->n_seen += builder->ticks[state] == 0;
    builder->ticks[state] += ticks + 1e-6F;
}

/* Moves the states worth keeping to the front. Returns by how much they must grow to stand for the
 * others too. */
static float choose_states(Builder *builder) {
    guint16 *seen = builder->seen;
    float all = 0, kept = 0;
    for (guint i = 0; i < builder->n_seen; i++)
        all += builder->ticks[seen[i]];
    for (guint slot = 0; slot < LENS_CELL_STATES; slot++) {
        guint best = slot;
        for (guint i = slot + 1; i < builder->n_seen; i++) {
            if (slot < LENS_CELL_COMMON_STATES
                    ? builder->ticks[seen[i]] > builder->ticks[seen[best]]
                    : builder->totals[seen[i]].count < builder->totals[seen[best]].count)
                best = i;
        }
        guint16 state = seen[best];
        seen[best] = seen[slot];
        seen[slot] = state;
        kept += builder->ticks[state];
    }
    return all / kept;
}

static void close_cell(Builder *builder, Cell *cell) {
    float growth = builder->n_seen > LENS_CELL_STATES ? choose_states(builder) : 1;
    cell->n = MIN(builder->n_seen, LENS_CELL_STATES);
    for (guint i = 0; i < cell->n; i++) {
        cell->state[i] = builder->seen[i];
        cell->ticks[i] = builder->ticks[builder->seen[i]] * growth;
    }
    while (builder->n_seen > 0)
        builder->ticks[builder->seen[--builder->n_seen]] = 0;
}

static void fill_finest_cells(Builder *builder, const LensIntervals *intervals,
                              const LensPiece *piece) {
    gint64 first_cell = piece->span.start >> piece->shift;
    gint64 n_cells = lens_piece_count_cells(piece, piece->shift);
    gsize i = piece->first;
    for (gint64 cell = 0; cell < n_cells; cell++) {
        LensTimeRange range = lens_piece_clip_cell(piece, piece->shift, first_cell + cell);
        LensTime limit = cell + 1 < n_cells ? range.end : G_MAXINT64;
        for (; i < piece->last && intervals->start[i] < limit; i++) {
            LensTime ticks =
                MIN(intervals->end[i], range.end) - MAX(intervals->start[i], range.start);
            add_ticks(builder, builder->state_of[i - piece->first], (float)ticks);
            if (intervals->end[i] > range.end)
                break;
        }
        close_cell(builder, &builder->cells[cell]);
    }
}

/* Replaces the cells of 2^shift ticks by those twice as wide. */
static void merge_cells(Builder *builder, const LensPiece *piece, int shift) {
    gint64 n_cells = lens_piece_count_cells(piece, shift);
    Cell *merged = builder->cells;
    for (gint64 i = 0; i < n_cells; i++) {
        const Cell *cell = &builder->cells[i];
        for (guint slot = 0; slot < cell->n; slot++)
            add_ticks(builder, cell->state[slot], cell->ticks[slot]);
        if (i + 1 == n_cells || ((piece->span.start >> shift) + i) % 2 != 0)
            close_cell(builder, merged++);
    }
}

static LensSlot *store_cells(const Builder *builder, const LensPiece *piece, int shift,
                             LensSlot *slots) {
    gint64 n_cells = lens_piece_count_cells(piece, shift);
    for (gint64 i = 0; i < n_cells; i++) {
        const Cell *cell = &builder->cells[i];
        LensTimeRange range = lens_piece_clip_cell(piece, shift, (piece->span.start >> shift) + i);
        float scale = LENS_SLOT_FULL / (float)MAX(range.end - range.start, 1);
        for (guint slot = 0; slot < cell->n; slot++) {
            guint share = (guint)lrintf(cell->ticks[slot] * scale);
            *slots++ = builder->totals[cell->state[slot]].state << LENS_SLOT_BITS |
                       MIN(share, LENS_SLOT_FULL);
        }
        for (guint slot = cell->n; slot < piece->n_slots; slot++)
            *slots++ = LENS_SLOT_EMPTY;
    }
    return slots;
}

static gsize count_slots(const LensPiece *piece) {
    gsize n_cells = 0;
    for (int level = 0; level < piece->n_levels; level++)
        n_cells += lens_piece_count_cells(piece, piece->shift + level);
    return n_cells * piece->n_slots;
}

/* The finest cells that fit the memory budget, knowing that the coarser levels double it. */
static void plan_levels(LensPiece *piece, guint n_states) {
    piece->n_slots = MIN(n_states, LENS_CELL_STATES);
    gsize cell_bytes = MAX(piece->n_slots, 2) * sizeof(LensSlot);
    gsize max_cells = (piece->last - piece->first) * CELL_BYTES_PER_INTERVAL / (2 * cell_bytes);
    if (max_cells < 8)
        return;
    while (lens_piece_count_cells(piece, piece->shift) > max_cells)
        piece->shift++;
    piece->n_levels = 1;
    for (int shift = piece->shift; shift < MAX_SHIFT && lens_piece_count_cells(piece, shift) > 2;
         shift++)
        piece->n_levels++;
}

static void build_piece(Builder *builder, const LensIntervals *intervals, LensPiece *piece) {
    piece->span = (LensTimeRange){intervals->start[piece->first], intervals->end[piece->last - 1]};
    sum_states(builder, intervals, piece);
    plan_levels(piece, builder->n_states);
    LensSlot *slots = piece->slots = g_new(LensSlot, count_slots(piece));
    for (int level = 0; level < piece->n_levels; level++) {
        if (level == 0)
            fill_finest_cells(builder, intervals, piece);
        else
            merge_cells(builder, piece, piece->shift + level - 1);
        slots = store_cells(builder, piece, piece->shift + level, slots);
    }
}

static LensPyramid *pyramid_new(const LensIntervals *intervals) {
    gsize n_pieces = (intervals->count + LENS_PIECE_INTERVALS - 1) / LENS_PIECE_INTERVALS;
    LensPyramid *pyramid = g_malloc0(sizeof *pyramid + n_pieces * sizeof(LensPiece));
    g_autofree Builder *builder = g_new(Builder, 1);
    memset(builder->buckets, 0, sizeof builder->buckets);
    memset(builder->ticks, 0, sizeof builder->ticks);
    builder->n_states = builder->n_seen = 0;
    pyramid->n_pieces = n_pieces;
    for (gsize i = 0; i < n_pieces; i++) {
        LensPiece *piece = &pyramid->pieces[i];
        piece->first = i * LENS_PIECE_INTERVALS;
        piece->last = MIN(piece->first + LENS_PIECE_INTERVALS, intervals->count);
        build_piece(builder, intervals, piece);
    }
    return pyramid;
}

const LensPyramid *lens_pyramid_get(const LensIntervals *intervals) {
    if (intervals->count < MIN_INDEXED_INTERVALS)
        return NULL;
    /* The index is a cache, so filling it in does not change the intervals. */
    LensPyramid **pyramid = (LensPyramid **)&intervals->pyramid;
    LensPyramid *first = __atomic_load_n(pyramid, __ATOMIC_ACQUIRE);
    if (first)
        return first;
    /* Two threads seldom want one lane at once, so the later one just drops what it built. */
    LensPyramid *built = pyramid_new(intervals);
    if (__atomic_compare_exchange_n(pyramid, &first, built, FALSE, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return built;
    lens_pyramid_free(built);
    return first;
}

typedef struct {
    LensLoop loop;
    const GPtrArray *missing;
} Preparation;

static void prepare_one(LensLoop *loop, guint index) {
    lens_pyramid_get(g_ptr_array_index(((Preparation *)loop)->missing, index));
}

void lens_pyramids_prepare(const GPtrArray *all) {
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        LensIntervals *intervals = g_ptr_array_index(all, i);
        if (intervals->count >= MIN_INDEXED_INTERVALS && !g_atomic_pointer_get(&intervals->pyramid))
            g_ptr_array_add(missing, intervals);
    }
    Preparation preparation = {{prepare_one}, missing};
    lens_parallel_for(&preparation.loop, missing->len);
}

void lens_pyramid_free(LensPyramid *pyramid) {
    for (gsize i = 0; pyramid && i < pyramid->n_pieces; i++) {
        g_free(pyramid->pieces[i].totals);
        g_free(pyramid->pieces[i].slots);
    }
    g_free(pyramid);
}

gsize lens_pyramid_measure(const LensPyramid *pyramid) {
    gsize bytes = 0;
    for (gsize i = 0; pyramid && i < pyramid->n_pieces; i++) {
        const LensPiece *piece = &pyramid->pieces[i];
        bytes += sizeof *piece + piece->n_totals * sizeof *piece->totals +
                 count_slots(piece) * sizeof *piece->slots;
    }
    return bytes;
}
