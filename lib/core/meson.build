needs = [declare_dependency(include_directories: lib_includes), threads_dep]
core_dep = declare_dependency(
  link_with: static_library(
    'core',
    'affine.cpp',
    'assignment.cpp',
    'draft.cpp',
    'file_identity.cpp',
    'frame.cpp',
    'frame_codec.cpp',
    'heatmaps.cpp',
    'polygon.cpp',
    'pose.cpp',
    'progress.cpp',
    'text.cpp',
    'workers.cpp',
    dependencies: [needs, uv_dep],
  ),
  dependencies: needs,
)
