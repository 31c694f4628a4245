needs = [formats_dep]
metrics_dep = declare_dependency(
  link_with: static_library('metrics', 'box_scores.cpp', 'clear.cpp', 'hota.cpp', 'identity.cpp', dependencies: needs),
  dependencies: needs,
)
