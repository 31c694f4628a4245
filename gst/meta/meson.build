# A meta is registered once in a process, so it has a shared library of its own.
meta_includes = [gst_includes, include_directories('.')]
meta_library = shared_library(
  'gstposemeta-1.0',
  'accessors.cpp',
  'registration.cpp',
  include_directories: meta_includes,
  dependencies: [gst_dep, core_dep],
  soversion: 0,
  kwargs: shared_options,
)
meta_dep = declare_dependency(
  link_with: meta_library,
  include_directories: meta_includes,
  dependencies: [gst_dep, core_dep],
)

install_headers('gst/pose/gstposemeta.h', subdir: 'gstreamer-1.0/gst/pose')
import('pkgconfig').generate(
  name: 'followspot',
  description: 'GstPoseMeta, the metadata of the Followspot elements',
  libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}', '-lgstposemeta-1.0'],
  requires: 'gstreamer-1.0',
  subdirs: 'gstreamer-1.0',
)
