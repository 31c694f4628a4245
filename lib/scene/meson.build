needs = [geometry_dep]
scene_dep = declare_dependency(
  link_with: static_library('scene', 'frame.cpp', 'frame_codec.cpp', 'heatmaps.cpp', dependencies: needs),
  dependencies: needs,
)
