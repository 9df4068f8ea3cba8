// Binary property lists. A change replaces the objects of its own entry, and the others keep their
// bytes.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "formats/syntax/big_endian.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/prefs/plist_objects.hpp"
#include "tree/value/tree.hpp"

namespace save::prefs {
namespace {

using ObjectType = PlistObject::Type;

// Spells a date as an XML plist does, with enough decimals that no two dates look the same.
std::string plist_date_text(double seconds) {
  namespace chrono = std::chrono;
  constexpr double kYear0 = -63'145'526'400;
  constexpr double kYear10000 = 252'423'993'600;
  constexpr int kMostDigits = 17;
  const double whole = std::floor(seconds);
  for (int digits = 0; digits <= kMostDigits && whole >= kYear0 && whole < kYear10000;
       digits = std::max(digits + 1, 6)) {
    const std::string fraction = fmt::format("{:.{}f}", seconds - whole, digits);
    if (fraction[0] == '0' &&
        whole + std::bit_cast<double>(float_bits(fraction, 8).value_or(0)) == seconds) {
      const chrono::sys_seconds time = chrono::sys_days(chrono::year(2001) / 1 / 1) +
                                       chrono::seconds(static_cast<std::int64_t>(whole));
      const chrono::sys_days day = chrono::floor<chrono::days>(time);
      const chrono::year_month_day date(day);
      const chrono::hh_mm_ss clock(time - day);
      return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(date.year()),
                         static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                         clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                         fraction.substr(1));
    }
  }
  return fmt::format("{} seconds from 2001", seconds);
}

// Integers above 2^63-1 are stored in 16 bytes.
Setting plist_integer_setting(std::string_view body) {
  const std::size_t split = body.size() > 8 ? 8 : 0;
  const std::uint64_t high = from_big_endian(body.substr(0, split));
  const std::uint64_t low = from_big_endian(body.substr(split));
  const auto with_sign = static_cast<std::int64_t>(low);
  if (split == 0 || (~high == 0 && with_sign < 0)) {
    return {Type::Int, std::to_string(with_sign)};
  }
  return high == 0 ? Setting{Type::Int, std::to_string(low)} : tagged("int128", to_hex(body));
}

// None for a container.
std::optional<Setting> plist_scalar(const PlistObject& object) {
  const std::uint64_t bits = from_big_endian(std::string_view(object.body).substr(0, 8));
  switch (object.type()) {
    case ObjectType::Simple:
      return Setting{Type::Other, object.head[0] == 0   ? "null"
                                  : object.head[0] == 8 ? "false"
                                                        : "true"};
    case ObjectType::Integer: return plist_integer_setting(object.body);
    case ObjectType::Real:
      return float_setting(object.body.size() == 4
                               ? double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))}
                               : std::bit_cast<double>(bits));
    case ObjectType::Date: return tagged("date", plist_date_text(std::bit_cast<double>(bits)));
    case ObjectType::Data: return tagged("data", to_base64(object.body));
    case ObjectType::Ascii: return Setting{Type::Text, object.body};
    case ObjectType::Utf16:
      return Setting{Type::Text, utf8_from_utf16(object.body, std::endian::big)};
    case ObjectType::Uid: return tagged("uid", std::to_string(bits));
    default: return std::nullopt;
  }
}

// A float keeps the width of `old`, the object that it replaces.
PlistObject plist_object_of(const Setting& setting, const PlistObject& old = {}) {
  if (setting.type == Type::Int) {
    return plist_integer(parse_integer<std::int64_t>(setting.value).value_or(0));
  }
  if (setting.type == Type::Float) {
    const float number = float_of(setting);
    return old.body.size() == 8
               ? PlistObject{plist_head(ObjectType::Real, 3),
                             to_big_endian(std::bit_cast<std::uint64_t>(double{number}), 8)}
               : PlistObject{plist_head(ObjectType::Real, 2),
                             to_big_endian(std::bit_cast<std::uint32_t>(number), 4)};
  }
  if (std::ranges::all_of(setting.value,
                          [](char c) { return static_cast<unsigned char>(c) < 0x80; })) {
    return {plist_head(ObjectType::Ascii, setting.value.size()), setting.value};
  }
  const std::string units = utf16_from_utf8(setting.value, std::endian::big);
  return {plist_head(ObjectType::Utf16, units.size() / 2), units};
}

class BinaryPlist final : public File {
 public:
  Result<void> load(Bytes source) {
    constexpr std::size_t kLeastRoom = std::size_t{4} << 20U;
    flavour = Flavour::Plist;
    bytes = std::move(source);
    sections.emplace_back();
    SAVE_TRY(plist, PlistObjects::read(bytes.view()));
    plist_ = std::move(plist);
    header = "trailer " + to_hex(plist_.reserved);
    unread = to_hex(plist_.unused);
    room_ = kLeastRoom + kMostGrowth * bytes.size();
    const PlistObject& top = plist_.objects[plist_.top];
    if (top.type() != ObjectType::Dictionary) {
      return fail(ErrorCode::Damaged,
                  "a plist of preferences holds one dictionary, but this one does not");
    }
    const std::size_t pairs = top.children.size() / 2;
    for (std::size_t i = 0; i < pairs; ++i) {
      SAVE_TRY(key, key_at(top.children[i]));
      dictionaries_ = 0;
      SAVE_TRY(setting, setting_at(top.children[pairs + i], 1));
      entries.push_back({.key = std::move(key),
                         .setting = std::move(setting),
                         .stored_as = std::to_string(dictionaries_)});
    }
    return {};
  }

 private:
  static constexpr std::size_t kMostGrowth = 100;

  Result<std::string> key_at(std::size_t index) {
    const ObjectType type = plist_.objects[index].type();
    if (type != ObjectType::Ascii && type != ObjectType::Utf16) {
      return fail(ErrorCode::Damaged, "object {} of the binary plist is a key, and is not a string",
                  index);
    }
    SAVE_TRY(key, setting_at(index, 0));
    return std::move(key.value);
  }

  // An object may be used many times, even inside itself, so both size and depth need a bound.
  Result<Setting> setting_at(std::size_t index, std::size_t depth) {
    const PlistObject& object = plist_.objects[index];
    const std::size_t cost = object.head.size() + object.body.size() + object.children.size();
    if (cost > room_) {
      return fail(
          ErrorCode::Limit,
          "the shared values of the binary plist expand past the limit of {} times its size",
          kMostGrowth);
    }
    room_ -= cost;
    if (std::optional<Setting> scalar = plist_scalar(object)) {
      return std::move(*scalar);
    }
    if (depth >= kMaxNesting) {
      return fail(ErrorCode::Limit,
                  "the binary plist holds itself, or is nested deeper than the limit of {} levels",
                  kMaxNesting);
    }
    const bool is_dictionary = object.type() == ObjectType::Dictionary;
    dictionaries_ += is_dictionary ? 1U : 0U;
    const std::size_t keys = is_dictionary ? object.children.size() / 2 : 0;
    std::string json = is_dictionary ? "{" : "[";
    for (std::size_t i = keys; i < object.children.size(); ++i) {
      std::optional<std::string> name;
      if (is_dictionary) {
        SAVE_TRY(key, key_at(object.children[i - keys]));
        name = std::move(key);
      }
      SAVE_TRY(child, setting_at(object.children[i], depth + 1));
      append_json(json, name, json_of(child));
    }
    json += is_dictionary ? '}' : ']';
    return Setting{Type::Other, object.type() == ObjectType::Set ? "{\"set\":" + json + '}' : json};
  }

  Result<std::string> written(std::span<const Change> changes) const override {
    PlistObjects next = plist_;
    std::vector<std::size_t> uses(next.objects.size());
    for (const PlistObject& object : next.objects) {
      for (const std::size_t child : object.children) {
        ++uses[child];
      }
    }
    const auto added = [&](PlistObject object) {
      next.objects.push_back(std::move(object));
      return next.objects.size() - 1;
    };
    // Writers store equal values once, so an object that other entries share must not change.
    const auto replace = [&](std::size_t& index, const Setting& setting) {
      PlistObject object = plist_object_of(setting, next.objects[index]);
      if (uses[index] == 1) {
        next.objects[index] = std::move(object);
      } else {
        index = added(std::move(object));
      }
    };
    const std::vector<std::size_t>& children = plist_.objects[plist_.top].children;
    const auto middle = children.begin() + static_cast<std::ptrdiff_t>(entries.size());
    std::vector<std::size_t> keys(children.begin(), middle);
    std::vector<std::size_t> values(middle, children.end());
    constexpr std::size_t kRemoved = SIZE_MAX;
    for (const Change& change : changes) {
      if (!change.entry) {
        keys.push_back(added(plist_object_of({Type::Text, change.key})));
        values.push_back(added(plist_object_of(change.setting.value())));
        continue;
      }
      const std::size_t at = *change.entry;
      if (!change.setting) {
        keys[at] = values[at] = kRemoved;
        continue;
      }
      if (entries[at].key != change.key) {
        replace(keys[at], {Type::Text, change.key});
      }
      if (entries[at].setting != *change.setting) {
        replace(values[at], *change.setting);
      }
    }
    keys.insert(keys.end(), values.begin(), values.end());
    std::erase(keys, kRemoved);
    next.objects[next.top] = {plist_head(ObjectType::Dictionary, keys.size() / 2), {}, keys};
    return next.write();
  }

  PlistObjects plist_;
  std::size_t dictionaries_ = 0;  // The number of dictionaries seen in the current entry.
  std::size_t room_ = 0;          // How many more bytes of objects may be expanded.
};

}  // namespace

Result<FilePtr> read_binary_plist(Bytes bytes) {
  return load_file<BinaryPlist>(std::move(bytes));
}

std::string blank_binary_plist() {
  return PlistObjects{{{plist_head(ObjectType::Dictionary, 0)}}}.write();
}

}  // namespace save::prefs
