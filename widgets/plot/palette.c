/* Which colour, marker and dash each series gets. */
#include "widgets/plot/figure-private.h"
#include "widgets/plot/pen.h"

/* The first seven are Okabe and Ito's, in the order of LensColor; the rest differ in lightness. */
enum {
    BLUE,
    ORANGE,
    GREEN,
    RED,
    PURPLE,
    SKY,
    YELLOW,
    INDIGO,
    WINE,
    OLIVE,
    BROWN,
    FOREST,
    N_HUES
};
enum {
    N_SHADES = 3,
    N_SAFEST = YELLOW
};

static const LensRgb hues[2][N_HUES] = {
    {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0xe6d430, 0x3b2a8f, 0x882255,
     0x999933, 0x7a4a12, 0x14602f},
    {0x2f8fd6, 0xe69f00, 0x10b083, 0xe8691a, 0xd585b1, 0x8ad0f7, 0xf0e442, 0x8a7be0, 0xb8407c,
     0xaaaa44, 0xa8753a, 0x3f8f55},
};

/* Slates and tans, which no strong colour is mistaken for. */
static const LensRgb muted[N_HUES] = {0xa9b7c6, 0xdcc8a2, 0xb3c9b0, 0xcfa896, 0xbdb2c6, 0xcbdde4,
                                      0xe8e2bc, 0x8c97ad, 0xb0959a, 0xb5b58c, 0xa89a86, 0x8fa697};

/* What runtimes do most, each with the muted colour of its place. */
static const char *const chores[N_HUES] = {
    "Progressing",     "Scheduling", "Callback",   "FetchingInput", "PushingOutput", "Polling",
    "Submitting task", "Overhead",   "DriverCopy", "Allocating",    "Processing",    "Executing"};

/* Yellow is last: a thin yellow line is hard to see on white. */
static const guint8 sequence[N_HUES] = {BLUE,   ORANGE, GREEN, RED,   PURPLE, SKY,
                                        INDIGO, WINE,   OLIVE, BROWN, FOREST, YELLOW};

/* The kernels of the Cholesky, LU and QR factorisations: those that run together differ. */
static const struct {
    const char *part;
    guint8 hue;
} kernels[] = {
    {"gemm", BLUE},    {"trsm", ORANGE},  {"syrk", GREEN},   {"herk", GREEN},    {"potrf", PURPLE},
    {"getrf", PURPLE}, {"geqrt", PURPLE}, {"tsmqr", BLUE},   {"tpmqrt", BLUE},   {"tsqrt", GREEN},
    {"tpqrt", GREEN},  {"ormqr", ORANGE}, {"unmqr", ORANGE}, {"gemqrt", ORANGE},
};

typedef struct {
    const char *name;
    guint hue;
    gboolean known;
} Wish;

static guint hash_name(const char *name) {
    guint32 hash = 2166136261u;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (guchar)*c) * 16777619u;
    return hash >> 8;
}

static Wish wish_for(const char *name) {
    for (guint i = 0; i < G_N_ELEMENTS(kernels); i++)
        if (strcasestr(name, kernels[i].part))
            return (Wish){name, kernels[i].hue, TRUE};
    return (Wish){name, hash_name(name) % N_SAFEST, FALSE};
}

static int compare_wishes(const void *left, const void *right) {
    const Wish *a = left, *b = right;
    return a->known != b->known ? b->known - a->known : strcmp(a->name, b->name);
}

static Wish *find_wish(Wish *wishes, guint n, const char *name) {
    for (guint i = 0; i < n; i++)
        if (strcmp(wishes[i].name, name) == 0)
            return &wishes[i];
    return NULL;
}

/* Every name gets the hue it asks for unless another came first, and then the nearest free one.
 * Settling that in the order of the names makes it the same however a figure lists them. */
static void settle_clashes(Wish *wishes, guint n) {
    gboolean taken[N_HUES] = {0}, granted[N_HUES] = {0};
    qsort(wishes, n, sizeof *wishes, compare_wishes);
    for (guint i = 0; i < n; i++) {
        granted[i] = !taken[wishes[i].hue];
        taken[wishes[i].hue] = TRUE;
    }
    for (guint i = 0; i < n; i++) {
        for (guint step = 1; !granted[i]; step++) {
            guint hue = step < N_SAFEST ? (wishes[i].hue + step) % N_SAFEST : step;
            if (!taken[hue]) {
                wishes[i].hue = hue;
                taken[hue] = granted[i] = TRUE;
            }
        }
    }
}

static void assign_muted(LensSeries *series) {
    guint hue = 0;
    while (hue < N_HUES && strcmp(series->spec.name, chores[hue]) != 0)
        hue++;
    guint hash = hash_name(series->spec.name);
    series->hue = hue < N_HUES ? hue : hash % N_HUES;
    series->shade = hue < N_HUES ? 0 : 1 + hash / N_HUES % (N_SHADES - 1);
}

/* The first names each get a hue of their own. The rest get a shade of one, by name alone. */
static void assign_by_name(GPtrArray *all) {
    Wish wishes[N_HUES];
    guint n = 0;
    for (guint i = 0; i < all->len && n < N_HUES; i++) {
        const LensSeriesSpec *spec = lens_series_get_spec(g_ptr_array_index(all, i));
        if (spec->color == LENS_COLOR_NAMED && !spec->like && !find_wish(wishes, n, spec->name))
            wishes[n++] = wish_for(spec->name);
    }
    settle_clashes(wishes, n);
    for (guint i = 0; i < all->len; i++) {
        LensSeries *series = g_ptr_array_index(all, i);
        if (series->spec.color == LENS_COLOR_MUTED)
            assign_muted(series);
        if (series->spec.color != LENS_COLOR_NAMED)
            continue;
        const Wish *wish = find_wish(wishes, n, series->spec.name);
        guint hash = hash_name(series->spec.name);
        series->hue = wish ? wish->hue : hash % N_HUES;
        series->shade = wish ? 0 : 1 + hash / N_HUES % (N_SHADES - 1);
    }
}

void lens_palette_assign(GPtrArray *all) {
    assign_by_name(all);
    guint next = 0, markers = 0, lines = 0;
    for (guint i = 0; i < all->len; i++) {
        LensSeries *series = g_ptr_array_index(all, i);
        const LensSeriesSpec *spec = &series->spec;
        series->dash = 0;
        if (spec->like) {
            series->marker = spec->like->marker;
            series->dash = spec->like->dash;
        } else if (spec->glyph == LENS_GLYPH_MARKER || spec->glyph == LENS_GLYPH_MARKED_LINE) {
            series->marker = markers++ % LENS_N_MARKERS;
        }
        if (!spec->like && spec->color == LENS_COLOR_NEXT) {
            series->hue = sequence[next % N_HUES];
            series->shade = next / N_HUES % N_SHADES;
            series->marker = next++ % LENS_N_MARKERS;
            if (spec->glyph == LENS_GLYPH_LINE)
                series->dash = lines++ % LENS_N_DASHES;
        }
        if (spec->dashed)
            series->dash = series->dash == 0 ? 1 : series->dash % (LENS_N_DASHES - 1) + 1;
    }
}

static LensRgb own_color(const LensSeries *series, const LensView *view) {
    const LensTheme *theme = lens_theme_get(view->dark);

    lens_figure_style(series->figure);
    const LensRgb *palette = hues[view->dark ? 1 : 0];
    LensRgb own = (series->spec.color == LENS_COLOR_MUTED ? muted : palette)[series->hue];
    if (series->shade > 0)
        own = lens_rgb_mix(own, series->shade == 1 ? 0x000000 : 0xffffff, 0.25);
    switch (series->spec.color) {
    case LENS_COLOR_NEXT:
    case LENS_COLOR_NAMED:
        return own;
    case LENS_COLOR_MUTED:
        return lens_rgb_mix(own, theme->paper, view->dark ? 0.45 : 0);
    case LENS_COLOR_FAINT:
        return lens_rgb_mix(theme->paper, theme->ink, view->dark ? 0.14 : 0.1);
    case LENS_COLOR_GREY:
        return lens_rgb_mix(theme->paper, theme->ink, 0.48);
    case LENS_COLOR_INK:
        return theme->ink;
    case LENS_COLOR_RGB:
        return series->spec.rgb & 0xffffff;
    default:
        return palette[series->spec.color - LENS_COLOR_BLUE];
    }
}

LensRgb lens_series_get_color(const LensSeries *series, const LensView *view) {
    const LensTheme *theme = lens_theme_get(view->dark);
    if (!series)
        return theme->ink;
    gpointer chosen;
    if (g_hash_table_size(view->colors) > 0 &&
        g_hash_table_lookup_extended(view->colors, series->spec.name, NULL, &chosen))
        return GPOINTER_TO_UINT(chosen);
    const LensSeries *like = series->spec.like;
    LensRgb color = like ? lens_series_get_color(like, view) : own_color(series, view);
    return series->spec.pale ? lens_rgb_mix(color, theme->paper, 0.55) : color;
}
