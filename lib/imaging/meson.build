needs = [geometry_dep, eigen_dep]
imaging_dep = declare_dependency(
  link_with: static_library('imaging', 'picture.cpp', 'sampler.cpp', dependencies: needs),
  dependencies: needs,
)
