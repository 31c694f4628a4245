gst_includes = include_directories('.')

shared_options = {
  'link_args': '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  'link_depends': files('exports.map'),
  'install': true,
  'install_rpath': installed_rpath,
}

subdir('meta')
subdir('support')
subdir('elements')
subdir('job')
