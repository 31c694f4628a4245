#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "web/backlog.hpp"

// What an HttpServer serves. All of it is called on the server's thread, and only for requests that the
// access rules let through. What a function throws goes back to the client as {"error":"..."}.
namespace followspot {

struct Request {
  std::map<std::string, std::string> query;  // without the token
  std::string body;

  // Empty if it is not there.
  std::string parameter(const std::string& name) const {
    const auto found = query.find(name);
    return found == query.end() ? "" : found->second;
  }
};

struct Response {
  std::string body;
  const char* type = "application/json";
  int status = 200;
};

struct Call {
  enum Kind {
    probe,    // GET, without the token: it gives nothing away
    read,     // GET
    write,    // POST
    trigger,  // POST, or GET for control surfaces that can do nothing else
  };
  Kind kind = read;
  std::function<Response(const Request&)> answer;
};

// What one WebSocket is sent.
struct Subscription {
  Feed feed = Feed::tracks;
  std::string camera;  // empty for all
  // Makes this client's own text of each message. Without it, all get the same.
  std::function<std::string(const Message&)> render;
};

struct Service {
  std::map<std::string, std::string> pages;  // the HTML file of pages/ for each path
  std::map<std::string, Call> calls;
  std::map<std::string, std::function<Subscription(const Request&)>> feeds;
  // Takes what clients send on a WebSocket.
  std::function<void(std::string_view command)> obey;
};

// A value in a query that is on or off. One without a value is on.
std::optional<bool> parse_switch(std::string_view text);

// {"error":"..."}
std::string error_json(const std::exception& error);

}  // namespace followspot
