needs = [detection_dep, reid_dep]
training_dep = declare_dependency(
  link_with: static_library(
    'training',
    'reid_samples.cpp',
    'reid_training.cpp',
    dependencies: [needs, opencv_dep],
  ),
  dependencies: needs,
)
