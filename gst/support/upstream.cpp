#include "support/upstream.hpp"

#include <set>

#include "support/owned.hpp"

namespace followspot {
namespace {

struct Search {
  const std::function<bool(GObject*)>& test;
  std::set<GstPad*> visited;

  bool finds_owner_of(GstPad* pad) const {
    const auto owner = adopt(gst_pad_get_parent(pad));
    return owner && test(G_OBJECT(owner.get()));
  }
};

gboolean visit(GstPad* sink, gpointer data) {
  auto& search = *static_cast<Search*>(data);
  if (!search.visited.insert(sink).second) return FALSE;
  if (search.finds_owner_of(sink)) return TRUE;
  const auto source = adopt(gst_pad_get_peer(sink));
  return source && (search.finds_owner_of(source.get()) || gst_pad_forward(source.get(), visit, &search));
}

}  // namespace

bool any_upstream(GstPad* sink, const std::function<bool(GObject*)>& test) {
  Search search{test};
  return visit(sink, &search);
}

}  // namespace followspot
