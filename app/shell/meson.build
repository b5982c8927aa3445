gtk = dependency('gtk+-3.0', version: '>= 3.24')
gnome = import('gnome')
top = meson.project_source_root()

uses = [gtk, layer['plot']]
foreach spec : [
  ['widgets', '../../widgets/*.c', []],
  ['pages', '../pages/*.c', core],
  ['shell', '*.c', []],
]
  uses += spec[2]
  sources = []
  foreach source : run_command(glob, spec[1], check: true).stdout().split()
    sources += source == 'main.c' ? [] : source
  endforeach
  library = static_library('lens-' + spec[0], sources, dependencies: uses)
  uses = [declare_dependency(link_with: library, dependencies: uses)]
endforeach

window_dependencies = uses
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
