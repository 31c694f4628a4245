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
    'cameras.cpp',
    'client.cpp',
    'desk/commands.cpp',
    'desk/desk.cpp',
    'desk/id_changes.cpp',
    'desk/people_list.cpp',
    'desk/state_file.cpp',
    'desk/stored_desk.cpp',
    'graphics_json.cpp',
    'http_server.cpp',
    'metered_stream.cpp',
    'monitoring.cpp',
    'publisher.cpp',
    'review_service.cpp',
    'server.cpp',
    'service.cpp',
    'site.cpp',
    'watching.cpp',
    pages,
    dependencies: [needs, json_dep],
  ),
  dependencies: needs,
)
