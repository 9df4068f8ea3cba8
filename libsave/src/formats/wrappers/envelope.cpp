#include "formats/wrappers/envelope.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/prefs/file.hpp"

namespace save {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMostLayers = 8;

// Random bytes may start like anything, but they do not also end so.
bool is_plain_text(std::string_view bytes) {
  const std::string_view text = trimmed(without_bom(bytes));
  return holds_any_of(text.substr(0, 1), "{[<") &&
         (starts_like_content(bytes) || text.back() == text.front() + 2);
}

// Told by its first two characters, each a BOM or ASCII.
bool is_utf32(std::string_view bytes) {
  const auto is_character = [](std::string_view low_first) {
    return low_first == "\xFF\xFE\0\0"sv ||
           (low_first.ends_with("\0\0\0"sv) &&
            (is_printable_ascii(low_first[0]) || is_space(low_first[0])));
  };
  const auto is_pair = [&](std::string_view head) {
    return head.size() == 8 && is_character(head.substr(0, 4)) && is_character(head.substr(4));
  };
  const std::string_view head = bytes.substr(0, 8);
  return is_pair(head) || is_pair(std::string(head.rbegin(), head.rend()));
}

Result<std::optional<UnwrappedLayer>> open_layer(std::string_view bytes,
                                                 const ReadOptions& options) {
  if (prefs::flavour_of(bytes) || bytes.starts_with("CEYW") || bytes.starts_with("WAL1") ||
      !foreign_format(bytes).empty()) {
    return std::optional<UnwrappedLayer>();
  }
  Result<std::optional<UnwrappedLayer>> deflated = open_deflated(bytes, options.max_size);
  // A checksum that holds is proof, whereas any bytes may decrypt to a likely start by chance.
  if (deflated && *deflated && (*deflated)->flaw != UnwrappedLayer::Flaw::Cut) {
    return deflated;
  }
  const bool may_be_aes = may_be_encrypted(bytes) && !bytes.starts_with("\x1F\x8B\x08");
  if (may_be_aes && !options.password.empty()) {
    Result<UnwrappedLayer> decrypted = open_encrypted(bytes, options.password);
    if (decrypted || decrypted.error().code != ErrorCode::Usage) {
      return decrypted ? Result(std::optional(std::move(*decrypted))) : decrypted.error();
    }
  }
  SAVE_TRY(opened, std::move(deflated));
  opened = opened ? std::move(opened) : open_utf16(bytes);
  opened = opened ? std::move(opened) : open_base64(bytes);
  if (opened || !may_be_aes || bytes.size() % 16 != 0 || is_plain_text(bytes)) {
    return std::move(opened);
  }
  return options.password.empty() ? fail(ErrorCode::Usage,
                                         "it may be encrypted, as by Easy Save 3; put the game's "
                                         "password in SAVETOOL_PASSWORD, or give --password-file")
                                  : open_encrypted(bytes, options.password).error();
}

}  // namespace

void UnwrappedLayer::note_tail(std::size_t end, std::size_t size) {
  flaw = Flaw::Tail;
  damage = fmt::format("offset {}: complete {} data is followed by {}", end, layer.name,
                       counted(size - end, "stray byte"));
}

std::string_view foreign_format(std::string_view bytes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kKnown{
      {{"SQLite format 3\0"sv,
        "it is an SQLite database; name a save in it as sqlite:PATH?slot=NAME"},
       {"\0\1\0\0\0\xFF\xFF\xFF\xFF"sv,
        "it is a .NET BinaryFormatter stream, which is not read; have the game load it and write "
        "JSON or XML"},
       {"GVAS",
        "it is an Unreal Engine GVAS save, which is not read; turn it into JSON with a GVAS "
        "converter"},
       {"PK\3\4", "it is a zip archive; unpack it, and name a save or the folder"},
       {"7z\xBC\xAF", "it is a 7z archive; unpack it, and name a save or the folder"},
       {"Rar!\x1A", "it is a RAR archive; unpack it, and name a save or the folder"},
       {"\x28\xB5\x2F\xFD", "it is compressed with Zstandard; unpack it first"}}};
  if (is_utf32(bytes)) {
    return "it is UTF-32, which is not read; convert it to UTF-8 with iconv";
  }
  const auto* known =
      std::ranges::find_if(kKnown, [&](const auto& each) { return bytes.starts_with(each.first); });
  return known == kKnown.end() ? "" : known->second;
}

Result<Envelope> Envelope::open(const Bytes& stored, const ReadOptions& options) {
  Envelope envelope{.text = stored};
  for (;;) {
    SAVE_TRY(opened, open_layer(envelope.text.view(), options));
    if (!opened) {
      return envelope;
    }
    if (envelope.layers.size() == kMostLayers) {
      return fail(ErrorCode::Limit, "wrapped deeper than the limit of {} layers", kMostLayers);
    }
    if (opened->flaw > envelope.flaw) {
      envelope.flaw = opened->flaw;
      envelope.damage = std::move(opened->damage);
    }
    envelope.layers.push_back(std::move(opened->layer));
    envelope.text = std::move(opened->content);
    if (envelope.text.size() > options.max_size) {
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
                         [](const Layer& layer) { return std::string(layer.name); });
  return all;
}

}  // namespace save
