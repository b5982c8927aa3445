#include "base/columns.h"

#include "base/pyramid.h"

/* Narrow intervals that fill less of a column than this leave it to a wide neighbour. */
#define CROWDED_SHARE 0.25F
/* Cells are chosen up to this many columns wide, and the finest serve up to twice a column. */
#define CELL_COLUMNS 1.42
#define MAX_CELL_COLUMNS 2.0
#define MAX_TICKS 4.6e18

/* The first tick at or after the left edge of a column. */
static inline LensTime column_start(const LensGrid *grid, int column) {
    double ticks = fmin(grid->offset + grid->width * column, 2 * MAX_TICKS);
    LensTime whole = (LensTime)ticks;
    return grid->origin + whole + ((double)whole < ticks);
}

LensGrid lens_grid_make(double from, double to, int n_columns) {
    from = CLAMP(from, -MAX_TICKS, MAX_TICKS);
    to = CLAMP(to, from, MAX_TICKS);
    double width = fmax((to - from) / n_columns, 1e-6);
    double start = CLAMP(round(from / width) * width, -MAX_TICKS, MAX_TICKS);
    LensGrid grid = {(LensTime)floor(start), start - floor(start), width, n_columns};
    /* The ends are rounded, because they are ticks that went through a change of unit. */
    grid.range.start = MIN(column_start(&grid, 0), llround(from));
    grid.range.end = MAX(column_start(&grid, n_columns) - 1, llround(to));
    return grid;
}

LensLaneColumns *lens_lane_columns_new(const LensGrid *grid) {
    LensLaneColumns *columns = g_new0(LensLaneColumns, 1);
    columns->grid = *grid;
    columns->stretches = g_new(LensStretch, grid->n_columns);
    return columns;
}

void lens_lane_columns_free(LensLaneColumns *columns) {
    g_free(columns->stretches);
    g_free(columns->parts);
    g_free(columns);
}

/* Walks one lane from left to right. */
typedef struct {
    LensLaneColumns *out;
    const LensGrid *grid;
    const guint16 *group_of;
    guint n_groups, n_words;
    float width;

    /* The open column. It is -1 before the first. */
    int column;
    LensTime column_end;
    float narrow_ticks;
    LensPortion wide[2]; /* the ends of the wide intervals in it */
    guint n_wide;
} Sampler;

static inline void add_ticks(Sampler *sampler, guint group, float ticks) {
    sampler->out->ticks[group] += ticks;
    sampler->out->present[group / 64] |= G_GUINT64_CONSTANT(1) << group % 64;
    sampler->narrow_ticks += ticks;
}

static void settle_wide_ends(Sampler *sampler) {
    const LensPortion *wide = sampler->wide;
    if (sampler->narrow_ticks >= CROWDED_SHARE * sampler->width) {
        for (guint i = 0; i < sampler->n_wide; i++)
            add_ticks(sampler, wide[i].group, wide[i].share * sampler->width);
        return;
    }
    gboolean two = sampler->n_wide == 2;
    if (wide[0].share + (two ? wide[1].share : 0) >= 0.5F)
        add_ticks(sampler, wide[two && wide[1].share > wide[0].share].group,
                  sampler->width - sampler->narrow_ticks);
}

/* Turns what was added into a stretch, unless it is empty. */
static void emit(Sampler *sampler, int column, int n_columns, gssize interval) {
    LensLaneColumns *out = sampler->out;
    if (out->n_parts + sampler->n_groups > out->parts_capacity) {
        out->parts_capacity = 2 * out->parts_capacity + sampler->n_groups + 1024;
        out->parts = g_renew(LensPortion, out->parts, out->parts_capacity);
    }
    LensPortion *parts = out->parts + out->n_parts;
    guint n = 0;
    float per_tick = 1 / sampler->width;
    for (guint word = 0; word < sampler->n_words; word++) {
        for (guint64 bits = out->present[word]; bits; bits &= bits - 1) {
            guint group = word * 64 + __builtin_ctzll(bits);
            parts[n++] = (LensPortion){group, out->ticks[group] * per_tick};
            out->ticks[group] = 0;
        }
        out->present[word] = 0;
    }
    sampler->narrow_ticks = 0;
    if (n == 0)
        return;
    out->stretches[out->n_stretches++] =
        (LensStretch){column, n_columns, out->n_parts, n, interval};
    out->n_parts += n;
}

static inline void move_to(Sampler *sampler, int column) {
    if (column <= sampler->column)
        return;
    if (sampler->n_wide > 0)
        settle_wide_ends(sampler);
    sampler->n_wide = 0;
    emit(sampler, sampler->column, 1, -1);
    sampler->column = column;
    sampler->column_end = column_start(sampler->grid, MIN(column + 1, sampler->grid->n_columns));
}

/* From 0 to the number of columns. */
static inline double locate(const Sampler *sampler, LensTime time) {
    const LensGrid *grid = sampler->grid;
    if (time > grid->range.end)
        return grid->n_columns;
    double x = time < grid->range.start ? 0 : lens_grid_locate(grid, time);
    return CLAMP(x, 0, grid->n_columns);
}

static inline int column_at(const Sampler *sampler, double x) {
    return MIN((int)x, sampler->grid->n_columns - 1);
}

static void add_end(Sampler *sampler, guint group, double share, gboolean is_wide) {
    if (!is_wide)
        add_ticks(sampler, group, (float)share * sampler->width);
    else if (sampler->n_wide < G_N_ELEMENTS(sampler->wide))
        sampler->wide[sampler->n_wide++] = (LensPortion){group, (float)share};
}

/* An interval that does not end in the open column. */
static void add_crossing(Sampler *sampler, const LensIntervals *intervals, gsize i) {
    double x0 = locate(sampler, intervals->start[i]), x1 = locate(sampler, intervals->end[i]);
    guint group = sampler->group_of[lens_intervals_state(intervals, i)];
    gboolean is_wide = (double)(intervals->end[i] - intervals->start[i]) > sampler->grid->width;
    move_to(sampler, column_at(sampler, x0));
    int first = sampler->column, last = column_at(sampler, x1);
    add_end(sampler, group, MAX(MIN(x1, first + 1) - MAX(x0, first), 0), is_wide);
    if (last <= first)
        return;
    move_to(sampler, last);
    if (last > first + 1) {
        add_ticks(sampler, group, sampler->width);
        emit(sampler, first + 1, last - first - 1, (gssize)i);
    }
    if (x1 > last)
        add_end(sampler, group, x1 - last, is_wide);
}

static void add_intervals(Sampler *sampler, const LensIntervals *intervals, gsize first,
                          gsize last) {
    const LensIntervals own = *intervals; /* a copy stays in registers */
    const guint16 *group_of = sampler->group_of;
    for (gsize i = first; i < last; i++) {
        if (own.end[i] < sampler->column_end)
            add_ticks(sampler, group_of[lens_intervals_state(&own, i)],
                      (float)(own.end[i] - own.start[i]));
        else
            add_crossing(sampler, intervals, i);
    }
}

static inline void add_slots(Sampler *sampler, const LensSlot *slots, guint n_slots,
                             double columns) {
    float ticks = (float)columns * sampler->width * (1.0F / LENS_SLOT_FULL);
    for (guint i = 0; i < n_slots && slots[i] != LENS_SLOT_EMPTY; i++)
        add_ticks(sampler, sampler->group_of[slots[i] >> LENS_SLOT_BITS],
                  (float)(slots[i] & LENS_SLOT_FULL) * ticks);
}

static inline gboolean is_sought(const Sampler *sampler, guint32 state) {
    return sampler->out->sought[sampler->group_of[state]];
}

static gboolean may_hide_sought(const Sampler *sampler, const LensPiece *piece) {
    if (!sampler->out->sought || piece->n_slots < LENS_CELL_STATES)
        return FALSE;
    for (guint i = 0; i < piece->n_totals; i++)
        if (is_sought(sampler, piece->totals[i].state))
            return TRUE;
    return piece->n_totals == 0;
}

/* A sought group that a full cell had no slot for, or LENS_NONE. */
static guint find_hidden(const Sampler *sampler, const LensIntervals *intervals,
                         const LensPiece *piece, const LensSlot *slots, LensTimeRange cell) {
    for (guint i = 0; i < piece->n_slots; i++)
        if (slots[i] == LENS_SLOT_EMPTY || is_sought(sampler, slots[i] >> LENS_SLOT_BITS))
            return LENS_NONE;
    LensIntervals part = {.start = intervals->start + piece->first,
                          .end = intervals->end + piece->first,
                          .count = piece->last - piece->first};
    gsize first, last;
    lens_intervals_find(&part, cell, &first, &last);
    for (gsize i = piece->first + first; i < piece->first + last; i++)
        if (is_sought(sampler, lens_intervals_state(intervals, i)))
            return sampler->group_of[lens_intervals_state(intervals, i)];
    return LENS_NONE;
}

static void add_cells(Sampler *sampler, const LensIntervals *intervals, const LensPiece *piece) {
    gboolean may_hide = may_hide_sought(sampler, piece);
    const LensSlot *slots = piece->slots;
    int shift = piece->shift;
    gint64 widest = (gint64)fmin(sampler->grid->width * CELL_COLUMNS, MAX_TICKS);
    for (int level = 1; level < piece->n_levels && (gint64)2 << shift <= widest; level++)
        slots += lens_piece_count_cells(piece, shift++) * piece->n_slots;
    gint64 cell = MAX(piece->span.start, sampler->grid->range.start) >> shift;
    gint64 last_cell = MIN(piece->span.end, sampler->grid->range.end) >> shift;
    slots += (cell - (piece->span.start >> shift)) * piece->n_slots;
    double x = locate(sampler, lens_piece_clip_cell(piece, shift, cell).start);
    for (; cell <= last_cell; cell++, slots += piece->n_slots) {
        LensTimeRange range = lens_piece_clip_cell(piece, shift, cell);
        double end = locate(sampler, range.end);
        guint hidden = may_hide ? find_hidden(sampler, intervals, piece, slots, range) : LENS_NONE;
        do {
            int column = column_at(sampler, x);
            double next = MIN(end, column + 1);
            move_to(sampler, column);
            add_slots(sampler, slots, piece->n_slots, next - x);
            if (hidden != LENS_NONE)
                add_ticks(sampler, hidden, 0);
            x = next;
        } while (x < end);
    }
}

/* Cells blur, so they serve only where the intervals outnumber the columns well. */
static gboolean cells_pay(const LensPiece *piece, const LensGrid *grid) {
    return piece->n_levels > 0 &&
           (double)((gint64)1 << piece->shift) <= grid->width * MAX_CELL_COLUMNS;
}

void lens_lane_columns_sample(LensLaneColumns *columns, const LensIntervals *intervals,
                              const guint16 *group_of, guint n_groups) {
    const LensGrid *grid = &columns->grid;
    Sampler sampler = {
        .out = columns,
        .grid = grid,
        .group_of = group_of,
        .n_groups = n_groups,
        .n_words = (n_groups + 63) / 64,
        .width = (float)grid->width,
        .column = -1,
        .column_end = G_MININT64,
    };
    columns->n_stretches = columns->n_parts = 0;
    const LensPyramid *pyramid = lens_pyramid_get(intervals);
    gsize first, last;
    lens_intervals_find(intervals, grid->range, &first, &last);
    while (first < last) {
        const LensPiece *piece = pyramid ? &pyramid->pieces[first / LENS_PIECE_INTERVALS] : NULL;
        gsize stop = piece ? MIN(piece->last, last) : last;
        if (piece && cells_pay(piece, grid))
            add_cells(&sampler, intervals, piece);
        else
            add_intervals(&sampler, intervals, first, stop);
        first = stop;
    }
    move_to(&sampler, grid->n_columns);
}
