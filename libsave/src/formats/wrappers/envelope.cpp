#include "formats/wrappers/envelope.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "formats/table.hpp"
#include "formats/unread.hpp"

namespace save {
namespace {

constexpr std::size_t kMostLayers = 8;

// None unless a wrapper is surer than `to_beat`.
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

}  // namespace

Result<Envelope> Envelope::open(const Bytes& stored, const ReadOptions& options) {
  const KnownFormat* named = find_format(options.format);
  Envelope envelope{.content = stored};
  for (;;) {
    const std::string_view bytes = envelope.content.view();
    const auto [syntax, confidence] = surest_syntax(bytes);
    envelope.syntax = named != nullptr ? named->syntax : syntax;
    std::optional<WrapperBid> bid = surest_wrapper(
        bytes, options, unread_format(bytes) != nullptr ? Confidence::Certain : confidence);
    // A format that the caller named gets any bytes that it can parse, unless a wrapper has proof.
    if (!bid || (bid->confidence != Confidence::Certain && named != nullptr &&
                 named->syntax->parse != nullptr && named->syntax->parse(envelope.content, {}))) {
      return envelope;
    }
    SAVE_TRY(opened, std::move(bid->opened));
    if (envelope.layers.size() == kMostLayers) {
      return fail(ErrorCode::Limit, "wrapped deeper than the limit of {} layers", kMostLayers);
    }
    if (opened.flaw > envelope.flaw) {
      envelope.flaw = opened.flaw;
      envelope.damage = std::move(opened.damage);
    }
    envelope.layers.push_back(std::move(opened.layer));
    envelope.content = std::move(opened.content);
    if (envelope.content.size() > options.max_size) {
      return too_large(options.max_size);
    }
  }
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
