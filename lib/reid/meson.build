needs = [learning_dep, models_dep, scene_dep]
reid_dep = declare_dependency(
  link_with: static_library('reid', 'appearance_sampler.cpp', 'embedder.cpp', 'rota.cpp', 'spapde.cpp', dependencies: needs),
  dependencies: needs,
)
