#include <algorithm>
#include <array>
#include <utility>

#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/formats.hpp"
#include "os/memory.hpp"
#include "save/store.hpp"

namespace save {
namespace {

// Whether samples suggest that two texts in JSON or XML share most of their values, and that these
// are small. Otherwise it is faster to parse both at once.
bool look_similar(std::string_view a, std::string_view b) {
  constexpr std::size_t kSamples = 16;
  constexpr std::size_t kSampleSize = 128;
  const std::string_view opener = trimmed(without_bom(a)).substr(0, 1);
  const std::size_t reach = std::max(a.size(), b.size()) - std::min(a.size(), b.size()) +
                            a.size() / (8 * kSamples) + kSampleSize;
  if (!holds_any_of(opener, "{[<") || reach >= a.size() / 2) {
    return false;
  }
  std::size_t found = 0;
  for (std::size_t i = 0; i < kSamples; ++i) {
    const std::size_t at = b.size() / kSamples * i;
    const std::string_view sample = b.substr(at, kSampleSize);
    // A payload in a string has backslashes, and one in base64 has no separators.
    if (holds_any_of(sample, opener == "<" ? "<" : ",") && !holds_any_of(sample, "\\") &&
        os::has_text(a.substr(std::min(at - std::min(at, reach), a.size()), 2 * reach), sample)) {
      ++found;
    }
  }
  return 2 * found >= kSamples;
}

// Parses `bundle` by reusing the parts that equal `first`. Returns none if it must be parsed on its
// own instead, which includes any damaged save, so that the usual parser reports the damage.
std::optional<Document> parse_like(const Model& first, const Bundle& bundle,
                                   const ReadOptions& options) {
  const ViewPtr root = first.root->read_similar(first.root, bundle.data());
  if (!root) {
    return std::nullopt;
  }
  Result<std::unique_ptr<Model>> model = read_model(bundle, options, root);
  return model && (*model)->format == first.format ? std::optional(Document(std::move(*model)))
                                                   : std::nullopt;
}

}  // namespace

std::pair<Result<Document>, Result<Document>> load_pair(const Slot& first,
                                                        ReadOptions first_options,
                                                        const Slot& second,
                                                        ReadOptions second_options,
                                                        std::size_t jobs) {
  const std::array slots{&first, &second};
  std::array options{std::move(first_options), std::move(second_options)};
  std::array<Result<Bundle>, 2> bundles{Bundle(), Bundle()};
  in_parallel(2, jobs, [&](std::size_t i) { bundles[i] = slots[i]->read(); });
  std::array<Result<Document>, 2> documents{Error(), Error()};
  const auto parse = [&](std::size_t i) {
    documents[i] = bundles[i] ? slots[i]->parse(*bundles[i], options[i]) : bundles[i].error();
  };
  if (bundles[0] && bundles[1] &&
      look_similar(bundles[0]->data().view(), bundles[1]->data().view())) {
    parse(0);
    options[1].name = second.location();
    if (const auto similar = documents[0]
                                 ? parse_like(documents[0]->model(), *bundles[1], options[1])
                                 : std::nullopt) {
      documents[1] = *similar;
    } else {
      parse(1);
    }
  } else {
    in_parallel(2, jobs, parse);
  }
  return {std::move(documents[0]), std::move(documents[1])};
}

}  // namespace save
