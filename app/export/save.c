#include "export/save.h"

#include "io/table-writer.h"
#include "widgets/plot/render.h"

gboolean lens_output_format_for_path(const char *path, LensOutputFormat *format, GError **error) {
    static const char *const extensions[] = {
        [LENS_OUTPUT_PNG] = ".png",  [LENS_OUTPUT_PDF] = ".pdf",   [LENS_OUTPUT_SVG] = ".svg",
        [LENS_OUTPUT_EPS] = ".eps",  [LENS_OUTPUT_CSV] = ".csv",   [LENS_OUTPUT_JSON] = ".json",
        [LENS_OUTPUT_TEXT] = ".txt", [LENS_OUTPUT_DATA] = ".data",
    };
    const char *extension = strrchr(path, '.');
    for (gsize i = 0; extension && i < G_N_ELEMENTS(extensions); i++) {
        *format = (LensOutputFormat)i;
        if (g_ascii_strcasecmp(extension, extensions[i]) == 0)
            return TRUE;
    }
    g_autofree char *printable = lens_printable_dup(path);
    return lens_fail(
        error, LENS_ERROR_USAGE,
        _("%s: the name must end in .png, .pdf, .svg or .eps for a figure, or in .csv, "
          ".json or .txt for a table"),
        printable);
}

static gboolean write_figure(const LensResult *result, const LensParams *params,
                             LensOutputFormat format, FILE *file, GError **error) {
    static const LensImageFormat images[] = {
        [LENS_OUTPUT_PNG] = LENS_IMAGE_PNG,
        [LENS_OUTPUT_PDF] = LENS_IMAGE_PDF,
        [LENS_OUTPUT_SVG] = LENS_IMAGE_SVG,
        [LENS_OUTPUT_EPS] = LENS_IMAGE_EPS,
    };
    if (!result->figure)
        return lens_fail(error, LENS_ERROR_USAGE, _("there is no figure to save, only a table"));
    g_autoptr(LensView) view = lens_view_new_from_params(params, error);
    return view && lens_figure_write(result->figure, view, images[format], file, error);
}

static LensTable *choose_table(const LensResult *result, const char *name, GError **error) {
    if (result->tables->len == 0) {
        lens_fail(error, LENS_ERROR_USAGE, _("there is no table to save"));
        return NULL;
    }
    LensTable *table = name ? lens_result_find_table(result, name) : result->tables->pdata[0];
    if (table)
        return table;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < result->tables->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               lens_table_get_name(result->tables->pdata[i]));
    lens_fail(error, LENS_ERROR_USAGE, _("there is no table “%s”; there are: %s"), name,
              names->str);
    return NULL;
}

LensTable *lens_ordered_table_new(LensTable *table, const LensParams *params, GError **error) {
    const char *order = lens_params_get(params, "order-by");
    if (!order)
        return lens_table_ref(table);
    gboolean descending = *order == '-';
    guint column = lens_table_find_column(table, order + descending);
    if (column != LENS_NONE)
        return lens_table_new_sorted(table, column, descending);
    lens_fail(error, LENS_ERROR_USAGE, _("the table has no column “%s”"), order + descending);
    return NULL;
}

gboolean lens_result_write(const LensResult *result, const LensParams *params,
                           LensOutputFormat format, FILE *file, GError **error) {
    if (lens_output_is_figure(format))
        return write_figure(result, params, format, file, error);
    if (format == LENS_OUTPUT_DATA)
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("only the perfmodel command writes .data files"));
    LensTable *chosen = choose_table(result, lens_params_get(params, "table"), error);
    g_autoptr(LensTable) table = chosen ? lens_ordered_table_new(chosen, params, error) : NULL;
    if (!table)
        return FALSE;
    if (format == LENS_OUTPUT_CSV)
        lens_table_write_csv(table, file);
    else if (format == LENS_OUTPUT_JSON)
        lens_table_write_json(table, file);
    else
        lens_table_write_aligned(table, file);
    return TRUE;
}
