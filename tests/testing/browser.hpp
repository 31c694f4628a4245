#pragma once

#include <gio/gio.h>
#include <glib-unix.h>
#include <poll.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "testing/harness.hpp"

namespace followspot {

// One tab of a headless Chromium, driven by its DevTools protocol over a pair of pipes.
class Browser {
 public:
  using Json = nlohmann::json;

  // Empty if none is installed.
  static std::string program() {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
      if (const auto path = adopt(g_find_program_in_path(name))) return path.get();
    }
    return {};
  }

  Browser() {
    std::array<int, 2> commands{}, replies{};
    g_unix_open_pipe(commands.data(), O_CLOEXEC, nullptr);
    g_unix_open_pipe(replies.data(), O_CLOEXEC, nullptr);
    to_ = commands[1];
    from_ = replies[0];
    {
      const auto launcher = adopt(g_subprocess_launcher_new(
          GSubprocessFlags(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE)));
      g_subprocess_launcher_take_fd(launcher.get(), commands[0], 3);
      g_subprocess_launcher_take_fd(launcher.get(), replies[1], 4);
      // Its sandbox does not start in containers. It can reach nothing but 127.0.0.1.
      process_ = adopt(g_subprocess_launcher_spawn(
          launcher.get(), nullptr, program().c_str(), "--headless", "--no-sandbox", "--disable-gpu",
          "--disable-dev-shm-usage", "--remote-debugging-pipe", "--disable-background-networking",
          "--disable-component-update", "--no-proxy-server", "--no-first-run",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
          ("--user-data-dir=" + profile_ / "profile").c_str(), "about:blank", nullptr));
    }
    const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
    call("Emulation.setDeviceMetricsOverride",
         {{"width", 1280}, {"height", 720}, {"deviceScaleFactor", 1}, {"mobile", false}});
    call("Emulation.setDefaultBackgroundColorOverride",
         {{"color", {{"r", 0}, {"g", 0}, {"b", 0}, {"a", 0}}}});
  }

  ~Browser() {
    close(to_);  // which makes it quit
    if (process_) g_subprocess_wait(process_.get(), nullptr, nullptr);
    close(from_);
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  Json call(const std::string& method, const Json& parameters = Json::object()) {
    Json command{{"id", ++count_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) command["sessionId"] = session_;
    const std::string text = command.dump();
    if (write(to_, text.c_str(), text.size() + 1) < 0) throw Error("the browser has gone");
    Json reply;
    do reply = Json::parse(next_message());
    while (reply["id"] != count_);
    if (reply.contains("error")) throw Error("{}: {}", method, reply["error"].dump());
    return reply["result"];
  }

  void open(const std::string& url) { call("Page.navigate", {{"url", url}}); }
  Json evaluate(const std::string& script) {
    return call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}})["result"]["value"];
  }

  void click(Point at, bool shift = false, int count = 1) {
    for (const char* type : {"mousePressed", "mouseReleased"}) {
      call("Input.dispatchMouseEvent", {{"type", type},
                                        {"x", at.x},
                                        {"y", at.y},
                                        {"button", "left"},
                                        {"clickCount", count},
                                        {"modifiers", shift ? 8 : 0}});
    }
  }
  void drag(Point from, Point to) {
    for (const auto& [type, at] :
         {std::pair("mousePressed", from), std::pair("mouseMoved", to), std::pair("mouseReleased", to)})
      call("Input.dispatchMouseEvent",
           {{"type", type}, {"x", at.x}, {"y", at.y}, {"button", "left"}, {"clickCount", 1}});
  }
  // Of the first element that a selector finds.
  Box box_of(const std::string& selector) {
    const Json box =
        evaluate("document.querySelector(" + Json(selector).dump() + ").getBoundingClientRect().toJSON()");
    return {box["x"], box["y"], box["width"], box["height"]};
  }
  // The texts of all that it finds, with commas between them.
  std::string texts(const std::string& selector) {
    const Json found = evaluate("[...document.querySelectorAll(" + Json(selector).dump() +
                                ")].map(e => e.textContent).join()");
    return found.is_string() ? found : "(the page is loading)";
  }

  void type(const std::string& text) { call("Input.insertText", {{"text", text}}); }
  static constexpr int control = 2;
  void press(const std::string& key, int modifiers = 0) {
    call("Input.dispatchKeyEvent", {{"type", "keyDown"},
                                    {"key", key},
                                    {"text", key == "Enter"                      ? "\r"
                                             : key.size() == 1 && modifiers == 0 ? key
                                                                                 : ""},
                                    {"modifiers", modifiers}});
  }

  // A PNG in Base64.
  std::string screenshot() { return call("Page.captureScreenshot")["data"]; }

 private:
  std::string next_message() {
    while (pending_.find('\0') == std::string::npos) {
      pollfd waiting{from_, POLLIN};
      std::array<char, 65536> chunk{};
      const ssize_t got = poll(&waiting, 1, 60'000) > 0 ? read(from_, chunk.data(), chunk.size()) : 0;
      if (got <= 0) throw Error("the browser does not answer");
      pending_.append(chunk.data(), got);
    }
    std::string message = pending_.substr(0, pending_.find('\0'));
    pending_.erase(0, message.size() + 1);
    return message;
  }

  ScratchFolder profile_;
  Owned<GSubprocess> process_;
  int to_ = -1, from_ = -1, count_ = 0;
  std::string session_, pending_;
};

}  // namespace followspot
