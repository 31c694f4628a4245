needs = [core_dep]
evaluation_dep = declare_dependency(
  link_with: static_library(
    'evaluation',
    'average_precision.cpp',
    'box_scores.cpp',
    'clear.cpp',
    'hota.cpp',
    'identity.cpp',
    'keypoint_scores.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
