#include "formats/wrappers/envelope.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "formats/declarations.hpp"
#include "formats/table.hpp"
#include "formats/unread.hpp"
#include "formats/wrappers/declared.hpp"

namespace save {
namespace {

constexpr std::size_t kMostLayers = 8;

// Returns the highest bid of any wrapper, if it is above `to_beat`.
std::optional<WrapperBid> surest_wrapper(std::string_view bytes, const ReadOptions& options,
                                         Confidence to_beat) {
  std::optional<WrapperBid> best;
  for (const Wrapper* wrapper : all_wrappers()) {
    if (to_beat == Confidence::Certain) {
      break;
    }
    if (auto bid = wrapper->open(bytes, options); bid && bid->confidence > to_beat) {
      to_beat = bid->confidence;
      best = std::move(bid);
    }
  }
  return best;
}

Result<void> add_layer(Envelope& envelope, UnwrappedLayer opened, const ReadOptions& options) {
  if (opened.flaw > envelope.flaw) {
    envelope.flaw = opened.flaw;
    envelope.damage = std::move(opened.damage);
  }
  envelope.layers.push_back(std::move(opened.layer));
  envelope.content = std::move(opened.content);
  return envelope.content.size() > options.max_size ? too_large(options.max_size) : Result<void>();
}

// Removes the layers that can be detected from the bytes.
Result<Envelope> open_detected(Envelope envelope, const ReadOptions& options) {
  const KnownFormat* named = find_format(options.format);
  const std::size_t most = envelope.layers.size() + kMostLayers;
  for (;;) {
    const std::string_view bytes = envelope.content.view();
    const auto [syntax, confidence] = surest_syntax(bytes);
    envelope.syntax = named != nullptr ? named->syntax : syntax;
    envelope.confidence = named != nullptr ? Confidence::Certain : confidence;
    std::optional<WrapperBid> bid = surest_wrapper(
        bytes, options, unread_format(bytes) != nullptr ? Confidence::Certain : confidence);
    // If the caller named a format and it can parse the bytes, only a Certain wrapper overrides it.
    if (!bid || (bid->confidence != Confidence::Certain && named != nullptr &&
                 named->syntax->parse != nullptr && named->syntax->parse(envelope.content, {}))) {
      return envelope;
    }
    SAVE_TRY(opened, std::move(bid->opened));
    if (envelope.layers.size() == most) {
      return fail(ErrorCode::Limit, "wrapped deeper than the limit of {} layers", kMostLayers);
    }
    SAVE_CHECK(add_layer(envelope, std::move(opened), options));
  }
}

// Sets `has_proof` once a layer shows that the save is in these wrappers.
Result<Envelope> open_declared(const Bytes& stored, DeclaredWrappers declared,
                               const ReadOptions& options, bool& has_proof) {
  Envelope envelope{.content = stored, .declared = declared.size()};
  for (; !declared.empty(); declared = declared.subspan(1)) {
    const DeclarableType& type = *declared.front().type;
    Result<UnwrappedLayer> opened = type.open(declared, envelope.content.view(), options);
    if (!opened) {
      return within(fmt::format("the {} that the project declares", type.wrapper->id),
                    opened.error());
    }
    has_proof = has_proof || (type.proves_itself && opened->flaw == UnwrappedLayer::Flaw::None);
    SAVE_CHECK(add_layer(envelope, std::move(*opened), options));
  }
  return open_detected(std::move(envelope), options);
}

bool holds_valid_content(const Result<Envelope>& envelope) {
  return envelope && envelope->confidence >= Confidence::Possible &&
         (envelope->syntax->parse == nullptr || envelope->syntax->parse(envelope->content, {}));
}

}  // namespace

Result<Envelope> Envelope::open(const Bytes& stored, const ReadOptions& options) {
  const DeclaredWrappers declared = options.project.declarations().wrappers();
  if (declared.empty()) {
    return open_detected({.content = stored}, options);
  }
  bool has_proof = false;
  Result<Envelope> wrapped = open_declared(stored, declared, options, has_proof);
  if (has_proof || holds_valid_content(wrapped)) {
    return wrapped;
  }
  Result<Envelope> bare = open_detected({.content = stored, .lacks_declared = true}, options);
  return holds_valid_content(bare) && bare->flaw == UnwrappedLayer::Flaw::None ? bare : wrapped;
}

Result<Bytes> Envelope::wrap(Bytes other) const {
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    SAVE_TRY(wrapped, layer->wrap(other.view()));
    other = std::move(wrapped);
  }
  return other;
}

std::vector<std::string> Envelope::names() const {
  std::vector<std::string> all(layers.size());
  std::ranges::transform(layers, all.begin(),
                         [](const Layer& layer) { return std::string(layer.wrapper->id); });
  return all;
}

}  // namespace save
