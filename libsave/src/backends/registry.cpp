#include <algorithm>
#include <utility>

#include "backends/providers.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "save/backend.hpp"

namespace save {
namespace {

// A user who mistypes a TLS scheme must not be pointed to a scheme without TLS.
std::string scheme_hint(const std::string& scheme, std::span<const std::string> known) {
  const std::string word = lowercase(scheme);
  const bool wants_tls = word.ends_with("ss") || word.ends_with("ls") ||
                         word.find("ssl") != std::string::npos ||
                         word.find("tls") != std::string::npos;
  if (wants_tls && word.find("red") != std::string::npos) {
    return " (for TLS, write rediss://)";
  }
  if (wants_tls && word.find("my") != std::string::npos) {
    return " (for TLS, write mysql:// and add tls=verify)";
  }
  return suggestion(scheme, known);
}

}  // namespace

SaveBackendRegistry::SaveBackendRegistry()
    : providers_{local_file_provider(player_prefs_sidecars()),
                 player_prefs_provider(),
                 sqlite_provider(),
                 mysql_provider(),
                 redis_provider(),
                 tree_provider()} {}

Result<void> SaveBackendRegistry::add(SaveBackendProvider provider) {
  for (const SaveBackendProvider& known : providers_) {
    if (known.id == provider.id || known.scheme == provider.scheme) {
      return fail(ErrorCode::Usage,
                  "cannot add the backend {} with the scheme {}, because the backend {} with the "
                  "scheme {} is already there",
                  provider.id, provider.scheme, known.id, known.scheme);
    }
  }
  if (provider.display_name.empty()) {
    provider.display_name = provider.id;
  }
  providers_.push_back(std::move(provider));
  return {};
}

bool SaveBackendRegistry::takes_path(std::string_view scheme) const {
  const auto provider = std::ranges::find(providers_, scheme, &SaveBackendProvider::scheme);
  return provider != providers_.end() && provider->takes_path;
}

Result<std::unique_ptr<SaveBackend>> SaveBackendRegistry::open(
    const Location& location, const BackendOptions& options) const {
  auto provider = std::ranges::find(providers_, location.scheme, &SaveBackendProvider::scheme);
  if (provider == providers_.end() && location.scheme == "rediss") {
    provider = std::ranges::find(providers_, "redis", &SaveBackendProvider::scheme);
  }
  if (provider == providers_.end()) {
    std::vector<std::string> schemes(providers_.size());
    std::ranges::transform(providers_, schemes.begin(), &SaveBackendProvider::scheme);
    return fail(ErrorCode::Unavailable,
                "unknown backend \"{}\"{}; the backends are {}. For a file of this name, put ./ "
                "before it",
                location.scheme, scheme_hint(location.scheme, schemes), listed(schemes));
  }
  if (const std::string reason = provider->unavailable_reason(); !reason.empty()) {
    return fail(ErrorCode::Unavailable, "the backend {} is unavailable: {}", provider->id, reason);
  }
  for (const auto& [name, value] : location.options) {
    if (std::ranges::count(provider->options, name) == 0) {
      return fail(ErrorCode::Usage, "unknown option \"{}\"{}; {} takes {}", name,
                  suggestion(name, provider->options), provider->id, listed(provider->options));
    }
  }
  return provider->open(location, options);
}

}  // namespace save
