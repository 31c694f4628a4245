#include "web/http_server.hpp"

#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "core/owned.hpp"
#include "web/site.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto farewell = 500ms;  // for clients to take their last messages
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

struct HttpServer::State {
  using Channels = std::set<std::pair<Feed, std::string>>;

  State(const ServerOptions& options, Service service)
      : options(options),
        service(std::move(service)),
        access_control(options),
        socket(listen_on(access_control.address(), options.port)),
        thread([this](const std::stop_token& stop) { run(stop); }) {}

  // Returns whether every client has had all that is meant for it.
  bool deliver(Site& site) {
    site.sweep();
    Channels channels;
    for (const Client& client : site.clients())
      channels.emplace(client.subscription().feed, client.subscription().camera);
    std::unique_lock lock(mutex);
    wanted.swap(channels);
    Backlog posted = std::exchange(outbox, Backlog(outbox_bytes));
    lock.unlock();

    while (!posted.empty()) {
      const Message message = posted.pop();
      for (Client& client : site.clients()) client.offer(message);
    }
    bool done = true;
    for (Client& client : site.clients()) done &= client.serve();
    return done;
  }

  void run(const std::stop_token& stop) {
    g_main_context_push_thread_default(context.get());
    {
      const std::stop_callback wake(stop, [&] { g_main_context_wakeup(context.get()); });
      Site site(socket.get(), access_control, options.max_clients, options.client_timeout, service);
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

  const ServerOptions options;
  const Service service;
  const AccessControl access_control;
  const Owned<GSocket> socket;
  const Owned<GMainContext> context = adopt(g_main_context_new());

  std::mutex mutex;  // guards these two; nothing that can wait is called while it is held
  Channels wanted;
  Backlog outbox{outbox_bytes};

  std::jthread thread;  // last, so that it ends before what it uses
};

HttpServer::HttpServer(const ServerOptions& options, Service service)
    : state_(std::make_unique<State>(options, std::move(service))) {}
HttpServer::~HttpServer() = default;

int HttpServer::port() const {
  const auto address = adopt(g_socket_get_local_address(state_->socket.get(), nullptr));
  return g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address.get()));
}

std::string HttpServer::url() const {
  return adopt(g_uri_join(G_URI_FLAGS_NONE, "http", nullptr, state_->access_control.address().c_str(), port(),
                          "/", nullptr, nullptr))
      .get();
}

bool HttpServer::is_wanted(Feed feed, const std::string& camera) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->wanted.contains({feed, camera}) || state_->wanted.contains({feed, ""});
}

void HttpServer::post(Message message) {
  const std::scoped_lock lock(state_->mutex);
  state_->outbox.push(std::move(message));
  g_main_context_wakeup(state_->context.get());
}

}  // namespace followspot
