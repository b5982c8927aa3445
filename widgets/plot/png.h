/* A PNG writer for flat-coloured images, several times faster on them than Cairo's. */
#pragma once

#include <cairo.h>

#include "base/common.h"

/* Appends an RGB24 image surface, with its resolution. */
void lens_png_append(GString *bytes, cairo_surface_t *image, double dpi);
