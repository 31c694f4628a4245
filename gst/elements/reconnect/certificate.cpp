#include "elements/reconnect/certificate.hpp"

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"

namespace followspot {

CertificateCheck::CertificateCheck(const std::string& file) {
  if (file.empty()) return;
  Owned<GError> error;
  GList* certificates = g_tls_certificate_list_new_from_file(file.c_str(), Out(error));
  for (const GList* item = certificates; item; item = item->next)
    named_.push_back(adopt(G_TLS_CERTIFICATE(item->data)));
  g_list_free(certificates);
  if (named_.empty())
    throw Error("{} holds no certificate in PEM{}{}", file, error ? ": " : "", error ? error->message : "");
  signers_ = adopt(g_tls_file_database_new(std::filesystem::absolute(file).c_str(), nullptr));
}

// Cameras' own certificates seldom bear the name that they are called by, or a date that is still valid. The
// very one that the user has named is good all the same.
bool CertificateCheck::accepts(GTlsCertificate* certificate) {
  refused_ = std::ranges::none_of(
      named_, [&](const auto& named) { return g_tls_certificate_is_same(named.get(), certificate); });
  return !refused_;
}

void CertificateCheck::attach(GstElement* source) {
  const guint signal = g_signal_lookup("accept-certificate", G_OBJECT_TYPE(source));
  if (signal == 0) return;
  if (signers_) g_object_set(source, "tls-database", signers_.get(), nullptr);
  const auto for_http = +[](GstElement*, GTlsCertificate* certificate, GTlsCertificateFlags,
                            CertificateCheck* self) { return gboolean(self->accepts(certificate)); };
  const auto for_rtsp = +[](GstElement*, GTlsConnection*, GTlsCertificate* certificate, GTlsCertificateFlags,
                            CertificateCheck* self) { return gboolean(self->accepts(certificate)); };
  GSignalQuery facts;
  g_signal_query(signal, &facts);
  g_signal_connect(source, "accept-certificate",
                   facts.n_params == 2 ? G_CALLBACK(for_http) : G_CALLBACK(for_rtsp), this);
}

}  // namespace followspot
