#include "widgets/plot/legend.h"

#include "widgets/plot/figure-private.h"
#include "widgets/plot/pen.h"
#include "widgets/plot/text.h"

/* In font sizes. */
#define TEXT_SCALE 0.92
#define PITCH 1.3
#define COLUMN_GAP 1.2
#define GLYPH_GAP 0.4
#define NOTE_GAP 0.5

enum {
    MAX_ENTRIES = 96
};

typedef struct {
    const LensSeries *series; /* NULL for a heading, a blank or the count of the rest */
    const char *label, *note;
    LensRect box;
} Entry;

struct LensLegend {
    const LensFrame *frame;
    Entry entries[MAX_ENTRIES + 1];
    guint count;
    char rest[64];
    double glyph_width, widest_entry, height;
};

static LensFont entry_font(const LensLegend *legend, double width) {
    return (LensFont){.size = legend->frame->font_size * TEXT_SCALE, .width = width};
}

static double text_offset(const LensLegend *legend) {
    return legend->glyph_width + legend->frame->font_size * GLYPH_GAP;
}

/* Takes the first entries, and returns how many there are in all. */
static guint collect(LensLegend *legend, const LensFigure *figure) {
    const LensView *view = legend->frame->view;
    gboolean skips = !view->scrolls && g_hash_table_size(view->hidden) > 0;
    guint total = 0;
    for (guint i = 0; i < figure->listed->len; i++) {
        const LensSeries *series = g_ptr_array_index(figure->listed, i);
        if (lens_view_hides(view, series) ? skips : view->scrolls && series->spec.slight)
            continue;
        if (total++ >= MAX_ENTRIES) {
            if (!skips)
                return figure->listed->len;
            continue;
        }
        legend->entries[legend->count++] =
            (Entry){series, lens_view_get_label(view, series->spec.name), series->spec.note};
        if (series->spec.glyph == LENS_GLYPH_LINE || series->spec.glyph == LENS_GLYPH_MARKED_LINE)
            legend->glyph_width = legend->frame->font_size * 1.9;
    }
    return total;
}

/* Returns its width. */
static double write_rest(LensLegend *legend, guint count) {
    g_snprintf(legend->rest, sizeof legend->rest, ngettext("+%u more", "+%u more", count), count);
    return lens_text_measure(legend->rest, entry_font(legend, 0)).width;
}

/* The fonts that fit an entry's label and note in the widest entry, and where the note starts. */
typedef struct {
    LensFont label, note;
    double note_x, width;
} Fit;

static Fit fit_entry(const LensLegend *legend, const Entry *entry) {
    double offset = entry->series ? text_offset(legend) : 0, room = legend->widest_entry - offset;
    double gap = entry->note && *entry->note ? legend->frame->font_size * NOTE_GAP : 0;
    double label = lens_text_measure(entry->label, entry_font(legend, 0)).width;
    Fit fit = {.note = entry_font(legend, fmax(fmax(room - label - gap, room / 2), 1))};
    double note = lens_text_measure(entry->note, fit.note).width;
    fit.label = entry_font(legend, fmax(room - note - gap, 1));
    fit.note_x = offset + lens_text_measure(entry->label, fit.label).width + gap;
    fit.width = fit.note_x + note;
    return fit;
}

/* The width of the first `cells` entries in `columns` columns, and of each column. */
static double measure_columns(const LensLegend *legend, guint cells, guint columns,
                              double rest_width, double *widths) {
    double total = legend->frame->font_size * COLUMN_GAP * (columns - 1);
    for (guint column = 0; column < columns; column++) {
        widths[column] = 0;
        for (guint i = column; i < cells; i += columns) {
            gboolean is_rest = rest_width > 0 && i == cells - 1;
            widths[column] =
                fmax(widths[column], is_rest ? rest_width : legend->entries[i].box.width);
        }
        total += widths[column];
    }
    return total;
}

/* The most columns that fit, when no entry is wider than `widest_entry`. */
static guint choose_columns(LensLegend *legend, guint total, guint max_lines, double room,
                            double widest_entry) {
    double widths[MAX_ENTRIES], rest_width = write_rest(legend, total);
    legend->widest_entry = widest_entry;
    for (guint i = 0; i < legend->count; i++)
        legend->entries[i].box.width = fit_entry(legend, &legend->entries[i]).width;
    for (guint columns = legend->count; columns > 1; columns--) {
        guint cells = MIN(legend->count, columns * max_lines);
        if (measure_columns(legend, cells, columns, cells < total ? rest_width : 0, widths) <= room)
            return columns;
    }
    return 1;
}

/* Moves the first entry that has a heading, and those after it, behind that heading on a new line.
 * Returns the columns to use, or 0 if that does not fit. */
static guint insert_heading(LensLegend *legend, guint columns, guint max_lines, double room) {
    guint first = 0;
    while (first < legend->count && !legend->entries[first].series->spec.heading)
        first++;
    for (; first < legend->count && columns > 2; columns--) {
        guint added = (columns - first % columns) % columns + 1;
        if (legend->count + added > MIN(columns * max_lines, MAX_ENTRIES))
            break;
        LensLegend trial = *legend;
        Entry *gap = &trial.entries[first];
        memmove(gap + added, gap, (legend->count - first) * sizeof *gap);
        memset(gap, 0, added * sizeof *gap);
        gap[added - 1].label = gap[added].series->spec.heading;
        gap[added - 1].box.width = fit_entry(legend, &gap[added - 1]).width;
        trial.count += added;
        double widths[MAX_ENTRIES];
        if (measure_columns(&trial, trial.count, columns, 0, widths) <= room) {
            *legend = trial;
            return columns;
        }
    }
    return 0;
}

static void arrange(LensLegend *legend, guint total, guint max_lines, LensRect room) {
    double font_size = legend->frame->font_size, widths[MAX_ENTRIES];
    guint columns = choose_columns(legend, total, max_lines, room.width, room.width);
    gboolean has_cut_name = FALSE;
    for (guint i = 0; i < legend->count && total > 2; i++)
        has_cut_name |=
            lens_text_measure(legend->entries[i].label, entry_font(legend, 0)).width > room.width;
    /* One long name must not push the others out, nor into a single column. */
    if (columns * max_lines < total || has_cut_name)
        columns = choose_columns(legend, total, max_lines, room.width,
                                 (room.width - font_size * COLUMN_GAP) / 2 - 0.1);
    guint cells = legend->count = MIN(legend->count, columns * max_lines);
    if (cells < total)
        legend->entries[cells - 1] =
            (Entry){NULL, legend->rest, .box.width = write_rest(legend, total - cells + 1)};

    guint headed = cells == total ? insert_heading(legend, columns, max_lines, room.width) : 0;
    columns = headed ? headed : columns;
    cells = legend->count;

    /* The fewest columns for that many lines leave no ragged last line. */
    guint lines = (cells + columns - 1) / columns, even = (cells + lines - 1) / lines;
    if (!headed && measure_columns(legend, cells, even, 0, widths) <= room.width)
        columns = even;
    double left =
        room.x + fmax(room.width - measure_columns(legend, cells, columns, 0, widths), 0) / 2;
    legend->height = lines * font_size * PITCH;
    double x = left, y = room.y + room.height - legend->height;
    for (guint i = 0; i < cells; i++) {
        if (i > 0 && i % columns == 0) {
            x = left;
            y += font_size * PITCH;
        }
        LensRect *box = &legend->entries[i].box;
        *box = (LensRect){x, y, box->width, font_size * PITCH};
        x += widths[i % columns] + font_size * COLUMN_GAP;
    }
}

LensLegend *lens_legend_new(const LensFigure *figure, const LensFrame *frame, LensRect room) {
    LensLegend *legend = g_new0(LensLegend, 1);
    legend->frame = frame;
    legend->glyph_width = frame->font_size * 0.85;
    guint max_lines = (guint)CLAMP(room.height / (frame->font_size * PITCH), 0, 12);
    guint total = max_lines > 0 ? collect(legend, figure) : 0;
    if (total > 0)
        arrange(legend, total, max_lines, room);
    return legend;
}

void lens_legend_free(LensLegend *legend) {
    g_free(legend);
}

double lens_legend_get_height(const LensLegend *legend) {
    return legend->height;
}

static void draw_glyph(const LensLegend *legend, cairo_t *cr, const Entry *entry, LensRgb color) {
    const LensFrame *frame = legend->frame;
    LensGlyph glyph = entry->series->spec.glyph;
    double x = entry->box.x + legend->glyph_width / 2, y = entry->box.y + entry->box.height / 2;
    double half = frame->font_size * 0.4;
    lens_pen_set_line(frame, cr, entry->series);
    lens_cairo_set_rgb(cr, color);
    if (glyph == LENS_GLYPH_LINE || glyph == LENS_GLYPH_MARKED_LINE) {
        cairo_move_to(cr, entry->box.x, y);
        cairo_rel_line_to(cr, legend->glyph_width, 0);
        cairo_stroke(cr);
    }
    if (glyph == LENS_GLYPH_MARKER || glyph == LENS_GLYPH_MARKED_LINE) {
        lens_pen_add_marker(cr, entry->series, x, y, lens_pen_marker_radius(frame));
        cairo_fill(cr);
    } else if (glyph == LENS_GLYPH_RULE) {
        cairo_set_line_width(cr, lens_pen_hairline(frame) * 1.5);
        cairo_move_to(cr, x, y - half * 1.2);
        cairo_line_to(cr, x, y + half * 1.2);
        cairo_stroke(cr);
    } else if (glyph == LENS_GLYPH_FILL) {
        double side = lens_frame_snap(frame, 2 * half), edge = lens_pen_hairline(frame);
        LensRect box = {lens_frame_snap(frame, x - half), lens_frame_snap(frame, y - half), side,
                        side};
        lens_cairo_set_rgb(cr, lens_rgb_mix(color, frame->theme->ink, 0.2));
        lens_cairo_add_rect(cr, box);
        cairo_fill(cr);
        lens_cairo_set_rgb(cr, color);
        cairo_rectangle(cr, box.x + edge, box.y + edge, side - 2 * edge, side - 2 * edge);
        cairo_fill(cr);
    }
}

void lens_legend_draw(const LensLegend *legend, cairo_t *cr) {
    const LensFrame *frame = legend->frame;
    cairo_save(cr);
    for (guint i = 0; i < legend->count; i++) {
        const Entry *entry = &legend->entries[i];
        gboolean hidden = lens_frame_is_hidden(frame, entry->series);
        double x = entry->box.x, y = entry->box.y + entry->box.height / 2;
        if (entry->series) {
            LensRgb color = lens_frame_get_color(frame, entry->series);
            draw_glyph(legend, cr, entry,
                       lens_rgb_mix(color, frame->theme->paper, hidden ? 0.75 : 0));
            x += text_offset(legend);
        }
        lens_cairo_set_rgb(cr,
                           hidden || !entry->series ? frame->theme->soft_ink : frame->theme->ink);
        Fit fit = fit_entry(legend, entry);
        lens_text_draw(cr, entry->label, fit.label, x, y, 0, 0.5);
        lens_cairo_set_rgb(cr, frame->theme->soft_ink);
        lens_text_draw(cr, entry->note, fit.note, entry->box.x + fit.note_x, y, 0, 0.5);
        if (hidden) {
            lens_pen_add_hairline(frame, cr, x, y, entry->box.x + entry->box.width, y);
            cairo_fill(cr);
        }
    }
    cairo_restore(cr);
}

const LensSeries *lens_legend_find(const LensLegend *legend, double x, double y) {
    for (guint i = 0; i < legend->count; i++)
        if (lens_rect_contains(legend->entries[i].box, x, y))
            return legend->entries[i].series;
    return NULL;
}
