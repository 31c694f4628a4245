#pragma once

#include "render/style.hpp"
#include "web/cameras.hpp"
#include "web/desk/stored_desk.hpp"
#include "web/http_server.hpp"

namespace followspot {

struct PoseServerOptions : ServerOptions, DeskOptions {
  // Reads an overlay page's query. Throws for a bad value.
  Style (*style_of)(const std::map<std::string, std::string>& query) = nullptr;

  bool operator==(const PoseServerOptions&) const = default;
};

// All that stands behind one port of poseserver: the pages, the desk and the cameras.
struct Server {
  // Both throw if it may not or cannot listen, or cannot use its files.
  static std::shared_ptr<Server> alone(const PoseServerOptions& options);
  // The process's one for this address and port. It lasts while anyone holds it.
  static std::shared_ptr<Server> shared(const PoseServerOptions& options);

  Server(const PoseServerOptions& options, const char* first_page);

  const PoseServerOptions options;
  StoredDesk desk;
  Cameras cameras;
  HttpServer http;  // last, so that it ends before what it uses
};

}  // namespace followspot
