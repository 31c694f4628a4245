needs = [learning_dep, tracking_dep]
skeleton_dep = declare_dependency(
  link_with: static_library(
    'skeleton',
    'associator.cpp',
    'body_graph.cpp',
    'encoder.cpp',
    'kalman.cpp',
    'network.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
