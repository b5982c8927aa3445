#include "widgets/plot/color.h"

#include <pango/pango.h>

const LensTheme *lens_theme_get(gboolean dark) {
    static const LensTheme themes[] = {
        {0xffffff, 0x1a1a1a, 0x5e5e5e, 0xe4e4e4, 0x1c71d8},
        {0x1e1e1e, 0xeeeeee, 0xaaaaaa, 0x3a3a3a, 0x78aeed},
    };
    return &themes[dark ? 1 : 0];
}

LensRgb lens_rgb_mix(LensRgb a, LensRgb b, double amount) {
    amount = amount > 0 ? MIN(amount, 1) : 0;
    LensRgb mixed = 0;
    for (guint shift = 0; shift < 24; shift += 8) {
        double from = a >> shift & 0xff, to = b >> shift & 0xff;
        mixed |= (LensRgb)lrint(from + (to - from) * amount) << shift;
    }
    return mixed;
}

LensRgb lens_rgb_contrast(LensRgb background) {
    guint luma = 299 * (background >> 16 & 0xff) + 587 * (background >> 8 & 0xff) +
                 114 * (background & 0xff);
    return luma > 135000 ? 0x000000 : 0xffffff;
}

gboolean lens_rgb_parse(const char *text, LensRgb *rgb) {
    PangoColor color;
    if (!pango_color_parse(&color, text))
        return FALSE;
    *rgb = (LensRgb)(color.red >> 8) << 16 | (LensRgb)(color.green >> 8) << 8 | color.blue >> 8;
    return TRUE;
}
