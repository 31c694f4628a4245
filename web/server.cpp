#include "web/server.hpp"

#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "core/owned.hpp"
#include "io/json_lines.hpp"
#include "render/colour.hpp"
#include "web/site.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto preview_interval = 60ms;  // every other frame at 25 or 30 a second
constexpr auto farewell = 500ms;         // for clients to take their last messages
constexpr size_t outbox_bytes = 8 << 20;

Owned<GSocket> listen_on(const std::string& host, int port) {
  const auto address = adopt(g_inet_socket_address_new_from_string(host.c_str(), port));
  Owned<GError> error;
  auto socket = adopt(g_socket_new(g_socket_address_get_family(address.get()), G_SOCKET_TYPE_STREAM,
                                   G_SOCKET_PROTOCOL_TCP, Out(error)));
  if (socket) {
    g_socket_set_blocking(socket.get(), FALSE);
    g_socket_set_listen_backlog(socket.get(), 128);
    g_socket_bind(socket.get(), address.get(), TRUE, Out(error));
  }
  if (!error) g_socket_listen(socket.get(), Out(error));
  if (error) throw Error("cannot listen on port {} of {}: {}", port, host, error->message);
  return socket;
}

// Sleeps until there is something to do, but no longer than `limit`, and does it.
void run_once(GMainContext* context, std::chrono::milliseconds limit) {
  const auto alarm = adopt(g_timeout_source_new(limit.count()));
  g_source_set_callback(alarm.get(), [](gpointer) { return G_SOURCE_REMOVE; }, nullptr, nullptr);
  g_source_attach(alarm.get(), context);
  g_main_context_iteration(context, TRUE);
  g_source_destroy(alarm.get());
}

}  // namespace

struct Server::State {
  explicit State(const ServerOptions& options)
      : options(options),
        access_control(options),
        socket(listen_on(access_control.address(), options.port)),
        thread([this](const std::stop_token& stop) { run(stop); }) {}

  bool is_wanted(Feed feed) const { return wanted & 1U << int(feed); }

  void post(Feed feed, std::string text) {
    const std::scoped_lock lock(mutex);
    outbox.push({feed, std::make_shared<std::string>(std::move(text))});
    g_main_context_wakeup(context.get());
  }

  // Returns whether every client has had all that is meant for it.
  bool deliver(Site& site) {
    std::unique_lock lock(mutex);
    Backlog posted = std::exchange(outbox, Backlog(outbox_bytes));
    lock.unlock();
    while (!posted.empty()) {
      const Message message = posted.pop();
      for (Client& client : site.clients()) client.offer(message);
    }
    site.sweep();
    bool done = true;
    unsigned feeds = 0;
    for (Client& client : site.clients()) {
      done &= client.serve();
      feeds |= 1U << int(client.feed());
    }
    wanted = feeds;
    return done;
  }

  void run(const std::stop_token& stop) {
    g_main_context_push_thread_default(context.get());
    {
      const std::stop_callback wake(stop, [&] { g_main_context_wakeup(context.get()); });
      Site site(socket.get(), access_control, options.max_clients, options.client_timeout, choices);
      while (!stop.stop_requested()) run_once(context.get(), deliver(site) ? 1000ms : 5ms);

      for (const auto end = Clock::now() + farewell; Clock::now() < end; run_once(context.get(), 5ms)) {
        deliver(site);
        if (site.clients().empty()) break;
        for (Client& client : site.clients()) client.close_when_served();
      }
    }
    while (g_main_context_iteration(context.get(), FALSE)) continue;  // libsoup frees things when idle
    g_main_context_pop_thread_default(context.get());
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

  const ServerOptions options;
  const AccessControl access_control;
  const Owned<GSocket> socket;
  const Owned<GMainContext> context = adopt(g_main_context_new());
  Choices choices;

  std::atomic<unsigned> wanted = 0;  // a bit for each feed that has a client
  std::mutex mutex;                  // guards outbox; nothing that can wait is called while it is held
  Backlog outbox{outbox_bytes};

  // These two belong to the thread that publishes.
  Palette palette;
  Clock::time_point last_picture;

  // Last, so that they end before what they use.
  std::jthread thread;
  std::future<void> encoding;
};

Server::Server(const ServerOptions& options) : state_(std::make_unique<State>(options)) {}
Server::~Server() = default;

int Server::port() const {
  const auto address = adopt(g_socket_get_local_address(state_->socket.get(), nullptr));
  return g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address.get()));
}

std::string Server::url() const {
  return adopt(g_uri_join(G_URI_FLAGS_NONE, "http", nullptr, state_->access_control.address().c_str(), port(),
                          "/", nullptr, nullptr))
      .get();
}

void Server::apply_choices(Frame& frame) { state_->choices.apply(frame); }

bool Server::wants_picture() const {
  const bool busy = state_->encoding.valid() && state_->encoding.wait_for(0s) != std::future_status::ready;
  return state_->is_wanted(Feed::preview) && !busy && Clock::now() - state_->last_picture >= preview_interval;
}

void Server::publish(std::span<const Frame> frames, float aspect, std::function<std::string()> make_jpeg) {
  State& state = *state_;
  if (state.wanted == 0) return;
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
