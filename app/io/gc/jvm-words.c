#include "io/gc/jvm-words.h"

LensCollector lens_jvm_find_collector(LensText text) {
    static const struct {
        const char *word;
        LensCollector collector;
    } signs[] = {
        {"Shenandoah", LENS_COLLECTOR_SHENANDOAH},
        {"Z Garbage", LENS_COLLECTOR_Z},
        {"ZMark", LENS_COLLECTOR_Z},
        {"XMark", LENS_COLLECTOR_Z},
        {"G1", LENS_COLLECTOR_G1},
        {"Concurrent Mark Sweep", LENS_COLLECTOR_CMS},
        {"ConcMarkSweep", LENS_COLLECTOR_CMS},
        {"CMS", LENS_COLLECTOR_CMS},
        {"Parallel", LENS_COLLECTOR_PARALLEL},
        {"Serial", LENS_COLLECTOR_SERIAL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (lens_scan_find(text, signs[i].word))
            return signs[i].collector;
    }
    return LENS_COLLECTOR_UNKNOWN;
}

void lens_jvm_note_collector(LensGcProcess *process, LensCollector collector) {
    if (process->collector == LENS_COLLECTOR_UNKNOWN)
        process->collector = collector;
}

LensGeneration lens_jvm_take_generation(LensText *text, LensGcProcess *process) {
    static const struct {
        const char *label;
        LensGeneration generation;
        LensCollector collector;
    } labels[] = {
        {"PSYoungGen", LENS_GENERATION_YOUNG, LENS_COLLECTOR_PARALLEL},
        {"ParOldGen", LENS_GENERATION_OLD, LENS_COLLECTOR_PARALLEL},
        {"PSOldGen", LENS_GENERATION_OLD, LENS_COLLECTOR_PARALLEL},
        {"DefNew", LENS_GENERATION_YOUNG, LENS_COLLECTOR_SERIAL},
        {"Tenured", LENS_GENERATION_OLD, LENS_COLLECTOR_SERIAL},
        {"ParNew", LENS_GENERATION_YOUNG, LENS_COLLECTOR_CMS},
        {"CMS", LENS_GENERATION_OLD, LENS_COLLECTOR_CMS},
    };
    if (text->length == 0 || lens_scan_starts(*text, "CMS-") || lens_scan_starts(*text, "CMS Perm"))
        return LENS_GENERATION_NONE;
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (text->data[0] == labels[i].label[0] && lens_scan_take(text, labels[i].label)) {
            lens_jvm_note_collector(process, labels[i].collector);
            return labels[i].generation;
        }
    }
    return LENS_GENERATION_NONE;
}

/* What G1 puts in parentheses that is a kind of pause, not its cause. */
static gboolean is_variant(LensText group) {
    return lens_text_is(group, "Normal") || lens_scan_ends(group, "Mixed") ||
           lens_scan_starts(group, "Concurrent ") || lens_scan_starts(group, "Evacuation Failure");
}

static LensCollector guess_collector(LensText phase) {
    if (lens_scan_starts(phase, "Mark ") || lens_scan_starts(phase, "Relocate "))
        return LENS_COLLECTOR_Z;
    if (lens_scan_starts(phase, "Init ") || lens_scan_starts(phase, "Final ") ||
        lens_scan_starts(phase, "Degenerated"))
        return LENS_COLLECTOR_SHENANDOAH;
    return lens_scan_find(phase, "(G1 ") ? LENS_COLLECTOR_G1 : LENS_COLLECTOR_UNKNOWN;
}

static LensPauseLabel parse_label(LensGcReader *reader, LensText description) {
    LensText rest = description, group;
    lens_scan_past(&rest, "Pause ");
    LensPauseLabel label = {
        .is_young = lens_scan_starts(rest, "Young"),
        .is_mixed = lens_scan_find(rest, "(Mixed)") != NULL,
        .collector = guess_collector(rest),
    };

    g_autoptr(GString) kind = g_string_new(NULL);
    if (description.data[1] == ':')
        g_string_append(kind, description.data[0] == 'O' ? "Old " : "Young ");
    const char *open = lens_scan_find(rest, " (");
    LensText name = open ? lens_scan_between(rest.data, open) : rest;
    g_string_append_len(kind, name.data, (gssize)name.length);
    lens_scan_advance(&rest, name.length);

    /* The concurrent collectors' parentheses only tell what else the phase did. */
    gboolean has_cause =
        label.collector != LENS_COLLECTOR_Z && label.collector != LENS_COLLECTOR_SHENANDOAH;
    while (has_cause && lens_scan_take(&rest, " ") && lens_scan_group(&rest, &group)) {
        if (label.cause == 0 && !is_variant(group))
            label.cause = lens_gc_reader_name(reader, group);
        else
            g_string_append_printf(kind, " (%.*s)", (int)group.length, group.data);
    }
    label.kind = lens_gc_reader_name(reader, (LensText){kind->str, kind->len});
    return label;
}

LensPauseLabel lens_jvm_label_pause(LensGcReader *reader, LensText description) {
    guint32 id = lens_names_intern(reader->descriptions, description);
    if (id == reader->labels->len) {
        LensPauseLabel label = parse_label(reader, description);
        g_array_append_val(reader->labels, label);
    }
    return g_array_index(reader->labels, LensPauseLabel, id);
}
