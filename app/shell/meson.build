sources = files(
  'application.c',
  'chooser.c',
  'export-dialog.c',
  'export-job.c',
  'message-bar.c',
  'opener.c',
  'progress-bar.c',
  'reading.c',
  'run-list.c',
  'series-editor.c',
  'settings.c',
  'theme.c',
  'welcome.c',
  'window-actions.c',
  'window-export.c',
  'window-files.c',
  'window-models.c',
  'window.c',
)
uses = [pages]
shell = declare_dependency(
  link_with: static_library('lens-shell', sources, dependencies: uses),
  dependencies: uses,
)

gnome = import('gnome')
top = meson.project_source_root()
window_sources = files('main.c') + gnome.compile_resources(
  'window-resources', top / 'resources/window/runlens.gresource.xml',
  source_dir: ['../../resources', '../../ui'],
)

# The window reads its own compiled schema, so that it starts under any prefix.
schema = files('../../resources/window/org.runlens.Runlens.gschema.xml')
window_sources += custom_target('schema',
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@',
            top / 'resources/window'],
  install: true,
  install_dir: get_option('datadir') / 'runlens',
)
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
