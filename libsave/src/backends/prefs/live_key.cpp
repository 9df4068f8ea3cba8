#include "backends/prefs/live_key.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/prefs/registry_text.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"
#include "save/text.hpp"

namespace save::prefs {
namespace {

// The header is followed by a line with the size of the old export, and then by the old and new
// exports.
constexpr std::string_view kKeyIntentHeader = "registry intent 1\n";

const os::RegistryValue* value_named(const RegistryValues& values, const std::string& name) {
  const auto found = std::ranges::lower_bound(values, name, {}, &os::RegistryValue::name);
  return found != values.end() && found->name == name ? &*found : nullptr;
}

// The registry compares names in upper case, including letters outside ASCII.
std::string uppercase_key_name(std::string_view name) {
  std::string upper;
  while (!name.empty()) {
    const Character next = first_character(name);
    append_utf8(upper,
                static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(next.code))));
    name.remove_prefix(next.size);
  }
  return upper;
}

// A key that has subkeys cannot be read as one save, so no key may be created below a game's key.
Result<void> check_not_below_a_game(std::string key) {
  while (key.find('\\') != std::string::npos) {
    key.resize(key.rfind('\\'));
    SAVE_TRY(above, os::read_registry_key(key));
    if (above) {
      return above->has_subkeys || !holds_prefs(above->values)
                 ? Result<void>()
                 : fail(ErrorCode::Refused, "it would lie inside the PlayerPrefs in HKCU\\{}", key);
    }
  }
  return {};
}

// The removals and writes that turn the values `now` into `next`.
struct KeyChange {
  KeyChange(const RegistryValues& now, const RegistryValues& next) {
    for (const os::RegistryValue& value : now) {
      if (value_named(next, value.name) == nullptr) {
        removed.push_back(value.name);
      }
    }
    for (const os::RegistryValue& value : next) {
      if (const auto* old = value_named(now, value.name); old == nullptr || *old != value) {
        written.push_back(value);
      }
    }
  }

  std::vector<std::string> removed;
  RegistryValues written;
};

}  // namespace

bool holds_prefs(const RegistryValues& values) {
  return std::ranges::any_of(
      values, [](const os::RegistryValue& value) { return key_in_name(value.name).has_value(); });
}

LiveKey::LiveKey(std::string key, std::string stand_in)
    : key_(std::move(key)), stand_in_(std::move(stand_in)) {}

Result<LiveKey> LiveKey::open(const std::string& key) {
  SAVE_TRY(folder, os::registry_folder());
  if (key.empty() || key.starts_with('\\') || key.find("\\\\") != std::string::npos ||
      printable(key) != key) {
    return fail(ErrorCode::Usage, R"(name the game's key, as in HKCU\Software\Company\Product)");
  }
  const std::string stored = os::stored_key_name(key);
  return LiveKey(stored, os::join(folder, digest(std::string_view(uppercase_key_name(stored)))));
}

Result<LiveKey::State> LiveKey::stored() const {
  SAVE_TRY(found, os::read_registry_key(key_));
  os::RegistryKey key = std::move(found).value_or(os::RegistryKey());
  std::ranges::sort(key.values, {}, &os::RegistryValue::name);
  return State{std::move(key.values), key.has_subkeys};
}

Result<RegistryValues> LiveKey::intended(const Bytes& record, const RegistryValues& now) const {
  const auto stuck = [&](std::string_view why) {
    return fail(
        ErrorCode::Conflict,
        "a write to it was interrupted, and {}. Delete {} to keep its values as they are now", why,
        intent());
  };
  std::string_view rest = record.view().substr(std::min(kKeyIntentHeader.size(), record.size()));
  const std::size_t size =
      std::min(parse_integer<std::size_t>(take_until(rest, '\n')).value_or(0), rest.size());
  const Result<RegistryValues> old = values_in_export(record.share(rest.substr(0, size)));
  Result<RegistryValues> next = values_in_export(record.share(rest.substr(size)));
  if (!record.view().starts_with(kKeyIntentHeader) || !old || !next) {
    return stuck("the record of that write is damaged");
  }
  const KeyChange done(*old, now);
  const bool is_partly_applied = KeyChange(*next, done.written).written.empty() &&
                                 std::ranges::none_of(done.removed, [&](const auto& name) {
                                   return value_named(*next, name);
                                 });
  return is_partly_applied ? std::move(next) : stuck("the game has saved since");
}

// The values are read twice, since a writer may have changed only some of them so far.
Result<LiveKey::State> LiveKey::read() const {
  constexpr int kTries = 100;
  for (int tries = 0; tries < kTries; ++tries) {
    SAVE_TRY(state, stored());
    SAVE_TRY(record, os::read_file(intent(), std::numeric_limits<std::size_t>::max() / 4));
    SAVE_TRY(again, stored());
    if (state.values != again.values) {
      continue;
    }
    SAVE_TRY(values, record ? intended(*record, state.values) : std::move(state.values));
    return State{std::move(values), state.has_subkeys, record.has_value()};
  }
  return fail(ErrorCode::Conflict, "it keeps changing while it is read");
}

std::optional<Bytes> LiveKey::exported(const RegistryValues& values) const {
  return values.empty() ? std::nullopt : std::optional(export_of(key_, values));
}

Result<os::Descriptor> LiveKey::lock() const {
  SAVE_CHECK(os::make_directories(os::parent_of(stand_in_)));
  return os::lock_directory(os::parent_of(stand_in_));
}

Result<void> LiveKey::carry_out(const RegistryValues& next) const {
  SAVE_TRY(now, stored());
  const KeyChange change(now.values, next);
  SAVE_CHECK(os::change_registry_key(key_, change.removed, change.written));
  SAVE_CHECK(next.empty() && !now.has_subkeys ? os::remove_registry_key(key_) : Result<void>());
  os::Leftovers::remove_abandoned_beside(intent());
  return os::remove_file(intent());
}

Result<void> LiveKey::write(const std::optional<Bytes>& previous,
                            const RegistryValues& next) const {
  SAVE_TRY(now, read());
  SAVE_CHECK(exported(now.values) == previous ? Result<void>() : conflict());
  SAVE_CHECK(now.interrupted ? carry_out(now.values) : Result<void>());
  SAVE_CHECK(check_not_below_a_game(key_));
  // This empty change tests for write access, so that a denied write leaves no intent file behind.
  SAVE_CHECK(os::change_registry_key(key_, {}, {}));
  if (const KeyChange change(now.values, next); change.removed.size() + change.written.size() > 1) {
    const Bytes old = export_of(key_, now.values);
    SAVE_TRY(pending, os::PendingFile::write(intent(),
                                             fmt::format("{}{}\n{}{}", kKeyIntentHeader, old.size(),
                                                         old.view(), export_of(key_, next).view()),
                                             ""));
    SAVE_CHECK(pending.replace());
  }
  return with_storage(carry_out(next), StorageState::Unknown);
}

}  // namespace save::prefs
