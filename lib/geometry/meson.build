needs = [base_dep]
geometry_dep = declare_dependency(
  link_with: static_library('geometry', 'affine.cpp', 'assignment.cpp', 'polygon.cpp', 'pose.cpp', dependencies: needs),
  dependencies: needs,
)
