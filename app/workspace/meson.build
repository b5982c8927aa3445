sources = files(
  'batch.c',
  'folders.c',
  'listing.c',
  'loader.c',
  'model-path.c',
  'naming.c',
  'repeats.c',
)
uses = io
workspace = declare_dependency(
  link_with: static_library('lens-workspace', sources, dependencies: uses),
  dependencies: uses,
)
