/* The style sheet, and a light or dark look that follows the desktop unless the user has chosen. */
#pragma once

void lens_theme_install(void);
