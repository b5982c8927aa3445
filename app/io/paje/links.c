#include "io/paje/links.h"

void lens_paje_links_init(LensPajeLinks *links) {
    *links = (LensPajeLinks){.lines = g_array_new(FALSE, FALSE, sizeof(gint64))};
}

void lens_paje_links_clear(LensPajeLinks *links) {
    lens_id_map_clear(&links->scopes);
    lens_id_map_clear(&links->by_key);
    g_array_unref(links->lines);
}

static gboolean complete(LensLink *link, const LensLink *half) {
    if (link->end == LENS_NO_TIME && half->end != LENS_NO_TIME) {
        link->end = half->end;
        link->to = half->to;
        link->bytes = link->bytes < 0 ? half->bytes : link->bytes;
    } else if (link->start == LENS_NO_TIME && half->start != LENS_NO_TIME) {
        link->start = half->start;
        link->from = half->from;
        link->value = half->value;
        link->bytes = half->bytes < 0 ? link->bytes : half->bytes;
    } else {
        return FALSE;
    }
    return TRUE;
}

void lens_paje_links_add(LensPajeLinks *links, LensDraft *draft, const LensLink *half) {
    GArray *all = draft->trace->links;
    guint32 scope = lens_draft_claim(&links->scopes, lens_id_pair(half->container, half->type), links->scopes.count);
    guint32 index = lens_id_map_get(&links->by_key, lens_id_pair(scope, half->key));
    if (index != LENS_NONE && complete(&g_array_index(all, LensLink, index), half))
        return;
    lens_id_map_set(&links->by_key, lens_id_pair(scope, half->key), all->len);
    g_array_append_val(all, *half);
    g_array_append_val(links->lines, draft->line);
}

void lens_paje_links_finish(const LensPajeLinks *links, LensDraft *draft) {
    GArray *all = draft->trace->links;
    guint kept = 0;
    for (guint i = 0; i < all->len; i++) {
        const LensLink link = g_array_index(all, LensLink, i);
        if (link.start != LENS_NO_TIME && link.end != LENS_NO_TIME)
            g_array_index(all, LensLink, kept++) = link;
        else
            lens_input_warn(draft->input, g_array_index(links->lines, gint64, i),
                            _("dropped the link “%s”, which has only one end"),
                            lens_trace_name(draft->trace, link.key));
    }
    g_array_set_size(all, kept);
}
