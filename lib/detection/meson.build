needs = [models_dep, scene_dep]
detection_dep = declare_dependency(
  link_with: static_library(
    'detection',
    'camera_watcher.cpp',
    'chains.cpp',
    'detector.cpp',
    'joint_flow.cpp',
    'pose_estimator.cpp',
    'pose_finder.cpp',
    'turns.cpp',
    'zone.cpp',
    dependencies: [needs, opencv_dep],
  ),
  dependencies: needs,
)
