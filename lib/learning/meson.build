needs = [base_dep, json_dep, torch_dep]
learning_dep = declare_dependency(
  link_with: static_library('learning', 'optimise.cpp', 'runtime.cpp', 'weights.cpp', dependencies: needs),
  dependencies: needs,
)
