needs = [meta_dep, image_dep]
support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'address.cpp',
    'analytics.cpp',
    'colorimetry.cpp',
    'element.cpp',
    'error_watch.cpp',
    'filter.cpp',
    'frame_counter.cpp',
    'jpeg.cpp',
    'lookahead_filter.cpp',
    'mapped_picture.cpp',
    'output_queue.cpp',
    'stream_state.cpp',
    'upstream.cpp',
    'zone_news.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
