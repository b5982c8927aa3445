sources = files(
  'background.c',
  'bulk.c',
  'columns.c',
  'common.c',
  'id-map.c',
  'intervals.c',
  'jump.c',
  'names.c',
  'number.c',
  'ordering.c',
  'parallel.c',
  'problems.c',
  'pyramid.c',
  'sorted.c',
  'table.c',
  'totals.c',
)
uses = gio
base = declare_dependency(
  link_with: static_library('lens-base', sources, dependencies: uses),
  dependencies: uses,
)
