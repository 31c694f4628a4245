needs = [image_dep, pangocairo_dep]
render_dep = declare_dependency(
  link_with: static_library(
    'render',
    'blender.cpp',
    'colour.cpp',
    'heat.cpp',
    'hiding/cover.cpp',
    'hiding/obscure.cpp',
    'hiding/planner.cpp',
    'hiding/trail.cpp',
    'label.cpp',
    'names_and_picks.cpp',
    'overlay.cpp',
    'person_graphics.cpp',
    'rasteriser.cpp',
    'strap.cpp',
    'typesetter.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
