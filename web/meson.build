pages = import('gnome').compile_resources(
  'pages',
  'pages/pages.gresource.xml',
  source_dir: 'pages',
  c_name: 'followspot_pages',
)

needs = [root_dep, io_dep, render_dep, review_dep, soup_dep, threads_dep]
web_dep = declare_dependency(
  link_with: static_library(
    'web',
    'access_control.cpp',
    'choices.cpp',
    'client.cpp',
    'http_server.cpp',
    'metered_stream.cpp',
    'review_service.cpp',
    'server.cpp',
    'service.cpp',
    'site.cpp',
    pages,
    dependencies: [needs, json_dep],
  ),
  dependencies: needs,
)
