#include "export/pages.h"

#include <cairo-pdf.h>
#include <errno.h>
#include <pango/pangocairo.h>

#include "widgets/plot/render.h"
#include "widgets/plot/text.h"

/* In user units: 96 to the inch. */
#define PAGE_WIDTH 793.7
#define PAGE_HEIGHT 1122.5
#define MARGIN 66.0
#define WIDTH (PAGE_WIDTH - 2 * MARGIN)
#define BOTTOM (PAGE_HEIGHT - MARGIN - 8)
#define POINTS_PER_UNIT 0.75

#define MAX_TEXT_BYTES 4096

#define GAP 12.0
#define HEADING_HEIGHT 52.0
#define MARK_WIDTH 66.0
#define FEWEST_TILES_ACROSS 4
#define MOST_TILES_ACROSS 5
#define TILE_HEIGHT 50.0
#define ROW_HEIGHT 17.0
#define CELL_PADDING 6.0
#define WIDEST_CELL 200.0
#define WIDEST_KEYS (0.62 * WIDTH) /* the columns that name a row */
#define FEWEST_ROWS_APART 4        /* on either side of a page break */
#define WIDEST_HEADER 62.0
#define FIGURE_SCALE 0.8
#define LOWEST_FIGURE_SHARE 0.75 /* of its height, that a figure keeps to stay on the page */
#define FIGURE_PIXELS_PER_UNIT 2.0

typedef struct {
    double size;
    gboolean bold, soft;
    int lines; /* at most */
    PangoAlignment alignment;
} Style;

static const Style title_style = {26, TRUE, FALSE, 1};
static const Style subtitle_style = {14, FALSE, TRUE, 3};
static const Style heading_style = {17, TRUE, FALSE, 1};
static const Style body_style = {12.5, FALSE, FALSE, 20};
static const Style note_style = {10.5, FALSE, TRUE, 6};
static const Style caption_style = {12.5, TRUE, FALSE, 1};
static const Style cell_style = {10, FALSE, FALSE, 1};
static const Style header_style = {10, TRUE, FALSE, 3};

struct LensPages {
    cairo_surface_t *surface;
    cairo_t *cr;
    PangoLayout *layout;
    const LensTheme *theme;
    GPtrArray *aliases; /* in pairs: a text, and what is shown for it */
    char *title;
    char *heading; /* waits for its first block */
    int number;
    double y;
};

/* Lays `text` out, and returns its height. A `width` of 0 leaves it on one line. */
static double set_text(LensPages *pages, const char *text, Style style, double width) {
    PangoFontDescription *font = pango_font_description_from_string(LENS_FONT_FAMILIES);
    pango_font_description_set_absolute_size(font, style.size * PANGO_SCALE);
    pango_font_description_set_weight(font, style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(pages->layout, font);
    pango_font_description_free(font);

    g_autoptr(GString) shown = g_string_new_len(text, (gssize)strnlen(text, MAX_TEXT_BYTES));
    for (guint i = 0; i < pages->aliases->len; i += 2)
        g_string_replace(shown, pages->aliases->pdata[i], pages->aliases->pdata[i + 1], 0);
    g_autofree char *printable = lens_printable_dup(shown->str);
    pango_layout_set_text(pages->layout, printable, -1);
    pango_layout_set_width(pages->layout, width > 0 ? pango_units_from_double(width) : -1);
    pango_layout_set_height(pages->layout, -style.lines);
    pango_layout_set_alignment(pages->layout, style.alignment);
    pango_layout_set_spacing(pages->layout, pango_units_from_double(0.22 * style.size));
    int height;
    pango_layout_get_size(pages->layout, NULL, &height);
    return pango_units_to_double(height);
}

static double measure_width(LensPages *pages, const char *text, Style style, double limit) {
    int width;
    set_text(pages, text, style, limit);
    pango_layout_get_size(pages->layout, &width, NULL);
    return ceil(pango_units_to_double(width)) + 1;
}

static double draw_text(LensPages *pages, const char *text, Style style, double x, double y,
                        double width) {
    double height = set_text(pages, text, style, width);
    lens_cairo_set_rgb(pages->cr, style.soft ? pages->theme->soft_ink : pages->theme->ink);
    cairo_move_to(pages->cr, x, y);
    pango_cairo_show_layout(pages->cr, pages->layout);
    return height;
}

static void fill(LensPages *pages, LensRect area, LensRgb color) {
    lens_cairo_set_rgb(pages->cr, color);
    cairo_rectangle(pages->cr, area.x, area.y, area.width, area.height);
    cairo_fill(pages->cr);
}

static Style aligned_right(Style style) {
    style.alignment = PANGO_ALIGN_RIGHT;
    return style;
}

static void end_page(LensPages *pages) {
    Style style = {9.5, FALSE, TRUE, 1};
    g_autofree char *number = g_strdup_printf(_("Page %d"), pages->number++);
    draw_text(pages, pages->title, style, MARGIN, PAGE_HEIGHT - MARGIN + 12, WIDTH - 100);
    draw_text(pages, number, aligned_right(style), MARGIN, PAGE_HEIGHT - MARGIN + 12, WIDTH);
    cairo_show_page(pages->cr);
    pages->y = MARGIN;
}

/* Makes room for a block, under the heading if one waits. */
static void reserve(LensPages *pages, double height) {
    if (pages->y > MARGIN && pages->y + height + (pages->heading ? HEADING_HEIGHT : 0) > BOTTOM)
        end_page(pages);
    if (!pages->heading)
        return;
    g_autofree char *heading = g_steal_pointer(&pages->heading);
    if (pages->y > MARGIN)
        pages->y += GAP;
    g_autofree char *link =
        g_strdup_printf("page=%d pos=[0 %.0f]", pages->number, (pages->y - GAP) * POINTS_PER_UNIT);
    cairo_pdf_surface_add_outline(pages->surface, CAIRO_PDF_OUTLINE_ROOT, heading, link, 0);
    pages->y += draw_text(pages, heading, heading_style, MARGIN, pages->y, WIDTH) + 4;
    fill(pages, (LensRect){MARGIN, pages->y, WIDTH, 1}, pages->theme->accent);
    pages->y += GAP;
}

static cairo_status_t write_bytes(void *file, const unsigned char *data, unsigned int length) {
    return fwrite(data, 1, length, file) == length ? CAIRO_STATUS_SUCCESS
                                                   : CAIRO_STATUS_WRITE_ERROR;
}

LensPages *lens_pages_new(FILE *file, const char *title, const char *subtitle) {
    LensPages *pages = g_new0(LensPages, 1);
    g_autofree char *whole = g_strdup_printf(_("%s: %s"), title, subtitle);
    pages->title = lens_printable_dup(whole);
    pages->theme = lens_theme_get(FALSE);
    pages->aliases = g_ptr_array_new_with_free_func(g_free);
    pages->number = 1;
    pages->surface = cairo_pdf_surface_create_for_stream(
        write_bytes, file, PAGE_WIDTH * POINTS_PER_UNIT, PAGE_HEIGHT * POINTS_PER_UNIT);
    cairo_pdf_surface_set_metadata(pages->surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    cairo_pdf_surface_set_metadata(pages->surface, CAIRO_PDF_METADATA_CREATOR, "Runlens");
    cairo_pdf_surface_set_metadata(pages->surface, CAIRO_PDF_METADATA_TITLE, title);
    pages->cr = cairo_create(pages->surface);
    cairo_scale(pages->cr, POINTS_PER_UNIT, POINTS_PER_UNIT);

    pages->layout = pango_cairo_create_layout(pages->cr);
    pango_context_set_round_glyph_positions(pango_layout_get_context(pages->layout), FALSE);
    pango_layout_set_wrap(pages->layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(pages->layout, PANGO_ELLIPSIZE_END);

    pages->y = MARGIN + draw_text(pages, title, title_style, MARGIN, MARGIN, WIDTH) + 4;
    pages->y += draw_text(pages, subtitle, subtitle_style, MARGIN, pages->y, WIDTH) + GAP;
    return pages;
}

void lens_pages_free(LensPages *pages) {
    g_object_unref(pages->layout);
    cairo_destroy(pages->cr);
    cairo_surface_destroy(pages->surface);
    g_ptr_array_unref(pages->aliases);
    g_free(pages->title);
    g_free(pages->heading);
    g_free(pages);
}

void lens_pages_add_alias(LensPages *pages, const char *text, const char *shown) {
    g_ptr_array_add(pages->aliases, g_strdup(text));
    g_ptr_array_add(pages->aliases, g_strdup(shown));
}

void lens_pages_add_heading(LensPages *pages, const char *text) {
    g_free(pages->heading);
    pages->heading = lens_printable_dup(text);
}

void lens_pages_add_note(LensPages *pages, const char *text) {
    reserve(pages, set_text(pages, text, note_style, WIDTH));
    pages->y += draw_text(pages, text, note_style, MARGIN, pages->y, WIDTH) + GAP / 2;
}

void lens_pages_add_item(LensPages *pages, const char *mark, const char *text) {
    reserve(pages, set_text(pages, text, body_style, WIDTH - MARK_WIDTH));
    Style mark_style = {body_style.size, TRUE, FALSE, 1, PANGO_ALIGN_RIGHT};
    draw_text(pages, mark, mark_style, MARGIN - GAP, pages->y, MARK_WIDTH);
    pages->y +=
        draw_text(pages, text, body_style, MARGIN + MARK_WIDTH, pages->y, WIDTH - MARK_WIDTH);
    pages->y += 0.75 * GAP;
}

void lens_pages_add_facts(LensPages *pages, const GArray *facts) {
    guint n_rows = facts->len / MOST_TILES_ACROSS + (facts->len % MOST_TILES_ACROSS > 0);
    guint across =
        facts->len > n_rows * FEWEST_TILES_ACROSS ? MOST_TILES_ACROSS : FEWEST_TILES_ACROSS;
    const double spacing = 6, step = (WIDTH + spacing) / across, inside = step - spacing - 16;
    for (guint i = 0; i < facts->len; i++) {
        const LensFact *fact = &g_array_index(facts, LensFact, i);
        if (i % across == 0)
            reserve(pages, TILE_HEIGHT);
        double x = MARGIN + step * (i % across);
        fill(pages, (LensRect){x, pages->y, step - spacing, TILE_HEIGHT},
             lens_rgb_mix(pages->theme->paper, pages->theme->accent, 0.07));
        draw_text(pages, fact->label, (Style){10, FALSE, TRUE, 1}, x + 8, pages->y + 7, inside);
        Style style = {16, TRUE, FALSE, 2};
        double width = measure_width(pages, fact->text, style, 0);
        style.size *= CLAMP((inside - 2) / width, 0.62, 1);
        double height = set_text(pages, fact->text, style, inside);
        draw_text(pages, fact->text, style, x + 8, pages->y + 33 - height / 2, inside);
        if (i % across == across - 1 || i + 1 == facts->len)
            pages->y += TILE_HEIGHT + spacing;
    }
    pages->y += facts->len > 0 ? GAP : 0;
}

void lens_pages_add_figure(LensPages *pages, const LensFigure *figure) {
    g_autoptr(LensView) view = lens_view_new();
    double width, height, pixels_per_unit;
    lens_figure_measure(figure, view, &width, &height, &pixels_per_unit);
    /* Rows need their height whatever the width, so a figure shrinks less than in proportion. */
    height = MIN(height * sqrt(FIGURE_SCALE * WIDTH / width), BOTTOM - MARGIN - HEADING_HEIGHT);
    double room = BOTTOM - pages->y - (pages->heading ? HEADING_HEIGHT : 0);
    if (room > LOWEST_FIGURE_SHARE * height)
        height = MIN(height, floor(room));
    reserve(pages, height);

    g_autoptr(LensLayout) layout = lens_layout_new(
        figure, view, WIDTH / FIGURE_SCALE, height / FIGURE_SCALE, FIGURE_PIXELS_PER_UNIT, TRUE);
    cairo_save(pages->cr);
    cairo_rectangle(pages->cr, MARGIN, pages->y, WIDTH, height);
    cairo_clip(pages->cr);
    cairo_translate(pages->cr, MARGIN, pages->y);
    cairo_scale(pages->cr, FIGURE_SCALE, FIGURE_SCALE);
    lens_layout_draw(layout, pages->cr);
    cairo_restore(pages->cr);
    pages->y += height + GAP;
}

/* A reader wants no more than three decimals, or three digits of a small number. */
static const char *get_cell(const LensTable *table, gsize row, guint index,
                            char buffer[LENS_NUMBER_SIZE]) {
    const char *text = lens_table_get_text(table, row, index, buffer);
    const LensColumn *column = lens_table_get_column(table, index);
    double value = lens_table_get_real(table, row, index);
    if (!text || column->type == LENS_COLUMN_TEXT || (column->digits >= 0 && column->digits <= 3) ||
        (column->digits == LENS_ALL_DIGITS && value == floor(value)))
        return text ? text : "";
    g_snprintf(buffer, LENS_NUMBER_SIZE, value != 0 && fabs(value) < 0.001 ? "%.3g" : "%.3f",
               value);
    return buffer;
}

/* 0 for a column that is hidden or empty. */
static double measure_column(LensPages *pages, const LensTable *table, guint index,
                             const guint32 *rows, gsize n_rows) {
    const char *title = lens_table_get_column(table, index)->title;
    double width = 0;
    for (gsize row = 0; title && row < n_rows; row++) {
        char buffer[LENS_NUMBER_SIZE];
        const char *text = get_cell(table, rows[row], index, buffer);
        if (*text)
            width = MAX(width, measure_width(pages, text, cell_style, WIDEST_CELL));
    }
    if (width == 0)
        return 0;
    double limit = MAX(width, WIDEST_HEADER);
    return MAX(width, measure_width(pages, title, header_style, limit)) + 2 * CELL_PADDING;
}

static void draw_row(LensPages *pages, const LensTable *table, const double *widths,
                     const guint32 *row, double height) {
    double x = MARGIN;
    for (guint i = 0; i < lens_table_count_columns(table); i++) {
        const LensColumn *column = lens_table_get_column(table, i);
        char buffer[LENS_NUMBER_SIZE];
        if (widths[i] == 0)
            continue;
        const char *text = row ? get_cell(table, *row, i, buffer) : column->title;
        Style style = row ? cell_style : header_style;
        if (column->type != LENS_COLUMN_TEXT)
            style = aligned_right(style);
        double width = widths[i] - 2 * CELL_PADDING;
        draw_text(pages, text, style, x + CELL_PADDING,
                  pages->y + height - 2.5 - set_text(pages, text, style, width), width);
        x += widths[i];
    }
    pages->y += height;
}

/* Draws the columns that have a width, spread over the page. */
static void draw_band(LensPages *pages, const LensTable *table, double *widths, const guint32 *rows,
                      gsize n_rows, const char *caption) {
    guint n_columns = lens_table_count_columns(table), n_shown = 0;
    double total = 0, header_height = 0;
    for (guint i = 0; i < n_columns; i++) {
        total += widths[i];
        n_shown += widths[i] > 0;
    }
    for (guint i = 0; i < n_columns; i++) {
        if (widths[i] == 0)
            continue;
        widths[i] += (WIDTH - total) / n_shown;
        header_height =
            MAX(header_height, 5 + set_text(pages, lens_table_get_column(table, i)->title,
                                            header_style, widths[i] - 2 * CELL_PADDING));
    }

    for (gsize row = 0; row < n_rows;) {
        gsize left = n_rows - row,
              fewest = left < 2 * (gsize)FEWEST_ROWS_APART ? left : FEWEST_ROWS_APART;
        reserve(pages, header_height + ROW_HEIGHT * (double)(fewest + 3));
        pages->y += GAP / 2;
        if (caption && row == 0)
            pages->y += draw_text(pages, caption, caption_style, MARGIN, pages->y, WIDTH) + 2;
        draw_row(pages, table, widths, NULL, header_height);
        fill(pages, (LensRect){MARGIN, pages->y, WIDTH, 0.8}, pages->theme->ink);
        gsize room = MAX((gsize)fmax((BOTTOM - pages->y) / ROW_HEIGHT - 1.2, 0), fewest);
        for (gsize end = room >= left ? n_rows : row + MIN(room, left - FEWEST_ROWS_APART);
             row < end; row++) {
            draw_row(pages, table, widths, &rows[row], ROW_HEIGHT);
            fill(pages, (LensRect){MARGIN, pages->y, WIDTH, 0.5}, pages->theme->grid);
        }
        if (row < n_rows)
            end_page(pages);
    }
    pages->y += GAP / 2;
}

void lens_pages_add_table(LensPages *pages, const LensTable *table, const guint32 *rows,
                          gsize n_rows) {
    guint n_columns = lens_table_count_columns(table), n_keys = 1;
    g_autofree double *needed = g_new(double, n_columns);
    for (guint i = 0; i < n_columns; i++)
        needed[i] = measure_column(pages, table, i, rows, n_rows);
    double keys_width = n_columns > 0 ? needed[0] : 0;
    while (n_keys + 1 < n_columns &&
           lens_table_get_column(table, n_keys)->type == LENS_COLUMN_TEXT &&
           keys_width + needed[n_keys] <= WIDEST_KEYS)
        keys_width += needed[n_keys++];

    const char *caption = lens_table_get_title(table);
    for (guint next = n_keys; next < n_columns; caption = NULL) {
        g_autofree double *widths = g_new0(double, n_columns);
        memcpy(widths, needed, n_keys * sizeof *widths);
        double total = keys_width;
        for (; next < n_columns && (total == keys_width || total + needed[next] <= WIDTH); next++)
            total += widths[next] = needed[next];
        if (total > keys_width)
            draw_band(pages, table, widths, rows, n_rows, caption);
    }
}

gboolean lens_pages_finish(LensPages *pages, GError **error) {
    end_page(pages);
    cairo_status_t status = cairo_status(pages->cr);
    cairo_surface_finish(pages->surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(pages->surface);
    return status == CAIRO_STATUS_SUCCESS ||
           lens_fail(error, LENS_ERROR_OUTPUT, _("the report cannot be written: %s"),
                     status == CAIRO_STATUS_WRITE_ERROR ? g_strerror(errno)
                                                        : cairo_status_to_string(status));
}
