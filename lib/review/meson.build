needs = [image_dep, io_dep]
review_dep = declare_dependency(
  link_with: static_library(
    'review',
    'clothes.cpp',
    'corrections.cpp',
    'review.cpp',
    'sightings.cpp',
    'thumbnails.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
