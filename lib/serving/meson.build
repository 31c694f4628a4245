pages = import('gnome').compile_resources(
  'pages',
  'pages/pages.gresource.xml',
  source_dir: 'pages',
  c_name: 'followspot_pages',
)

needs = [drawing_dep, formats_dep, soup_dep, threads_dep]
serving_dep = declare_dependency(
  link_with: static_library(
    'serving',
    'choices.cpp',
    'client.cpp',
    'gate.cpp',
    'metered_stream.cpp',
    'server.cpp',
    'site.cpp',
    pages,
    dependencies: [needs, json_dep],
  ),
  dependencies: needs,
)
