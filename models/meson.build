# The catalogue: every manifest, and the built-in weights with their cards.
installed_models = get_option('prefix') / get_option('datadir') / 'followspot' / 'models'
install_subdir(
  '.',
  install_dir: installed_models,
  strip_directory: true,
  exclude_files: 'meson.build',
)
