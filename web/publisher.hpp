#pragma once

#include <future>

#include "render/overlay.hpp"
#include "web/server.hpp"

namespace followspot {

// One camera's way into a server. Its functions are for one thread, and never wait for a client.
class Publisher {
 public:
  // One picture's frames, upright, with pixels that are `aspect` times as wide as high.
  struct Shot {
    std::vector<Frame> programme;
    float aspect = 1;
    // These two only when a picture is wanted. The function runs on another thread.
    std::vector<Frame> preview;
    std::function<std::string()> make_jpeg;
  };

  // Throws if the server has a camera of this name.
  Publisher(std::shared_ptr<Server> server, std::string camera);
  ~Publisher();
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;

  Server& server() const { return *server_; }
  const std::string& camera() const { return camera_; }

  // Whether someone is watching, and is due a new picture.
  bool wants_picture() const;
  void publish(Shot shot);
  // The next picture does not follow from the last.
  void restart() { restarted_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_due(Feed feed) const;
  void post(Feed feed, std::string text) const;
  // On the encoding thread.
  void post_picture(const Shot& shot, bool to_desk, bool to_watchers);
  std::string desk_json(const Shot& shot);
  std::string watching_json(const Shot& shot);

  std::shared_ptr<Server> server_;
  std::string camera_;
  std::map<Feed, Clock::time_point> last_picture_;
  bool restarted_ = false;

  // These belong to the encoding thread. They load fonts, so they are made only when needed.
  std::optional<Overlay> preview_, programme_, watching_;
  std::future<void> encoding_;  // last, so that it ends before what it uses
};

}  // namespace followspot
