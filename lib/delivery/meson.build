needs = [io_dep]
delivery_dep = declare_dependency(
  link_with: static_library(
    'delivery',
    'delivery.cpp',
    'endpoint.cpp',
    'event_queue.cpp',
    'mqtt_connection.cpp',
    'mqtt_receiver.cpp',
    'mqtt_status.cpp',
    'mqtt_topics.cpp',
    'outbox.cpp',
    'sender.cpp',
    'webhook.cpp',
    dependencies: [needs, curl_dep, gio_dep, json_dep, mosquitto_dep],
  ),
  dependencies: needs,
)
