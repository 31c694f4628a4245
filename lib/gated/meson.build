needs = [learning_dep, tracking_dep]
gated_dep = declare_dependency(
  link_with: static_library(
    'gated',
    'associator.cpp',
    'decision.cpp',
    'graph.cpp',
    'layers.cpp',
    'transformer.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
