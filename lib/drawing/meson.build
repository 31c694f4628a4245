needs = [imaging_dep, scene_dep, pangocairo_dep]
drawing_dep = declare_dependency(
  link_with: static_library(
    'drawing',
    'actor.cpp',
    'blender.cpp',
    'cast_list.cpp',
    'colour.cpp',
    'heat.cpp',
    'label.cpp',
    'overlay.cpp',
    'rasteriser.cpp',
    'typesetter.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
