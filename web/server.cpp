#include "web/server.hpp"

#include <format>
#include <future>

#include "io/json_lines.hpp"
#include "render/colour.hpp"
#include "web/choices.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto preview_interval = 60ms;  // every other frame at 25 or 30 a second

}  // namespace

struct Server::State {
  explicit State(const ServerOptions& options) : http(options, service()) {}

  Service service() {
    const auto all = [](Feed feed) { return [feed](const Request&) { return Subscription{feed}; }; };
    return {.pages = {{"/", "operator.html"}, {"/operator", "operator.html"}, {"/overlay", "overlay.html"}},
            .feeds = {{"/tracks", all(Feed::tracks)},
                      {"/graphics", all(Feed::graphics)},
                      {"/preview", all(Feed::preview)}},
            .obey = [this](std::string_view command) { choices.obey(command); }};
  }

  bool is_wanted(Feed feed) const { return http.is_wanted(feed, ""); }
  void post(Feed feed, std::string text) {
    http.post({feed, std::make_shared<std::string>(std::move(text))});
  }

  std::string with_colours(std::span<const Frame> frames, const std::string& lines, float aspect) {
    std::string colours;
    for (int tile = 0; tile < std::ssize(frames); ++tile) {
      colours += tile == 0 ? "[" : ",[";
      for (const Person& person : frames[tile].people) {
        colours += std::format(R"({}"#{:06x}")", colours.back() == '[' ? "" : ",",
                               palette.argb_of(person.id, person.name, tile) & 0xFFFFFF);
      }
      colours += ']';
    }
    return std::format(R"({{"aspect":{},"colours":[{}],"frames":[{}]}})", aspect, colours, lines);
  }

  Choices choices;

  // These two belong to the thread that publishes.
  Palette palette;
  Clock::time_point last_picture;

  // Last, so that they end before what they use.
  HttpServer http;
  std::future<void> encoding;
};

Server::Server(const ServerOptions& options) : state_(std::make_unique<State>(options)) {}
Server::~Server() = default;

int Server::port() const { return state_->http.port(); }
std::string Server::url() const { return state_->http.url(); }

void Server::apply_choices(Frame& frame) { state_->choices.apply(frame); }

bool Server::wants_picture() const {
  const bool busy = state_->encoding.valid() && state_->encoding.wait_for(0s) != std::future_status::ready;
  return state_->http.is_wanted(Feed::preview, "") && !busy &&
         Clock::now() - state_->last_picture >= preview_interval;
}

void Server::publish(std::span<const Frame> frames, float aspect, std::function<std::string()> make_jpeg) {
  State& state = *state_;
  if (!state.is_wanted(Feed::tracks) && !state.is_wanted(Feed::graphics) && !make_jpeg) return;
  std::string lines;
  for (const Frame& frame : frames) {
    std::string line;
    append_json(line, frame);
    lines += (lines.empty() ? "" : ",") + line;
    if (state.is_wanted(Feed::tracks)) state.post(Feed::tracks, std::move(line));
  }
  if (!state.is_wanted(Feed::graphics) && !make_jpeg) return;

  const std::string graphics = state.with_colours(frames, lines, aspect);
  if (state.is_wanted(Feed::graphics)) state.post(Feed::graphics, graphics);
  if (!make_jpeg) return;
  // A picture travels with its own tracks, so that a click lands on the person who is seen.
  state.last_picture = Clock::now();
  state.encoding = std::async(std::launch::async, [&state, graphics, make = std::move(make_jpeg)] {
    state.post(Feed::preview, graphics + '\n' + make());
  });
}

}  // namespace followspot
