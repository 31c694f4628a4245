needs = [core_dep, eigen_dep]
image_dep = declare_dependency(
  link_with: static_library('image', 'picture.cpp', 'sampler.cpp', dependencies: needs),
  dependencies: needs,
)

# A separate target, so that the elements that only draw do not link OpenCV.
needs = [image_dep]
optical_flow_dep = declare_dependency(
  link_with: static_library('optical_flow', 'camera_watcher.cpp', 'joint_flow.cpp', dependencies: [needs, opencv_dep]),
  dependencies: needs,
)
