# Compiles the catalogues. `./dev translations` updates them.
catalogues = import('i18n').gettext('runlens')[0]
