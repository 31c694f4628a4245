#pragma once

#include <gio/gio.h>

#include <atomic>
#include <string>
#include <vector>

#include "support/owned.hpp"

namespace followspot {

// Decides about a camera's TLS certificate that the system does not trust. It must outlive the source.
class CertificateCheck {
 public:
  // `file` holds, in PEM, the camera's own certificate or its signer's. It may be empty. Throws if it is bad.
  explicit CertificateCheck(const std::string& file);

  // Does nothing to a source without TLS.
  void attach(GstElement* source);
  bool has_refused() const { return refused_; }

 private:
  bool accepts(GTlsCertificate* certificate);

  std::vector<Owned<GTlsCertificate>> named_;
  Owned<GTlsDatabase> signers_;
  std::atomic<bool> refused_ = false;
};

}  // namespace followspot
