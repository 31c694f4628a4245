project(
  'followspot',
  ['c', 'cpp'],
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.3',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  '-Wno-missing-field-initializers',  # designated initialisers leave defaults alone on purpose
  '-fvisibility=hidden',
  '-fvisibility-inlines-hidden',
  '-fno-math-errno',
  '-fno-trapping-math',
  '-fopenmp-simd',
  '-DFOLLOWSPOT_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp',
)

# As system headers, the dependencies raise no warnings of their own.
foreach variable, name : {
  'archive': 'libarchive',
  'cli11': 'CLI11',
  'curl': 'libcurl',
  'eigen': 'eigen3',
  'gio': 'gio-2.0',
  'json': 'nlohmann_json',
  'opencv': 'opencv4',
  'pangocairo': 'pangocairo',
  'soup': 'libsoup-3.0',
}
  set_variable(variable + '_dep', dependency(name, include_type: 'system'))
endforeach
threads_dep = dependency('threads')

gst_dep = []
foreach name : ['', '-base', '-video', '-analytics']
  gst_dep += dependency('gstreamer@0@-1.0'.format(name), version: '>= 1.28', include_type: 'system')
endforeach

subdir('lib')
subdir('gst')
subdir('tools')
if get_option('tests')
  subdir('tests')
endif
