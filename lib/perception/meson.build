needs = [inference_dep, optical_flow_dep]
perception_dep = declare_dependency(
  link_with: static_library(
    'perception',
    'appearance_sampler.cpp',
    'detector.cpp',
    'embedder.cpp',
    'embedding_scheduler.cpp',
    'pose_estimator.cpp',
    'pose_finder.cpp',
    'region_mask.cpp',
    'spapde.cpp',
    'tracklet_linker.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
