#pragma once

#include <string>
#include <vector>

#include "job/overrides.hpp"
#include "support/owned.hpp"

namespace followspot {

// A pipeline that can be built, or shown as a gst-launch-1.0 command. File names and other text from the user
// go in through set(), so that no parser sees them.
class Launch {
 public:
  // Starts a chain of elements, in gst-launch-1.0's syntax.
  void begin(const std::string& fragment);
  // Links more elements to the end of the chain.
  void then(const std::string& fragment);
  void set(Override override) { overrides_.push_back(std::move(override)); }

  // By its factory or its name.
  bool has(const std::string& element) const;

  Owned<GstElement> build() const;
  // Quoted for a POSIX shell. Throws if a value is beyond gst-launch-1.0's own quoting.
  std::string command() const;

 private:
  struct Stage {
    bool linked = false;             // to the one before
    std::vector<std::string> words;  // an element with its properties, caps, or a pad

    bool is(const std::string& element) const;
  };

  void append(const std::string& fragment, bool linked);

  std::vector<Stage> stages_;
  std::vector<Override> overrides_;
};

// Throws if there is none.
Owned<GstElement> element_named(GstElement* pipeline, const std::string& name);

}  // namespace followspot
