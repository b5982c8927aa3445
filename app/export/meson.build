sources = files(
  'load-params.c',
  'output.c',
  'pages.c',
  'report.c',
  'save.c',
)
uses = [figures, io]
export = declare_dependency(
  link_with: static_library('lens-export', sources, dependencies: uses),
  dependencies: uses,
)
