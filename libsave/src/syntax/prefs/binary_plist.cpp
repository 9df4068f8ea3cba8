// Binary property lists, through libplist. A change writes the whole file anew.
#include <fmt/chrono.h>
#include <plist/plist.h>

#include <cstdlib>
#include <limits>
#include <utility>

#include "core/binary.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "core/tree.hpp"
#include "syntax/prefs/flavours.hpp"

namespace save::prefs {
namespace {

using Owned = std::unique_ptr<void, decltype(&plist_free)>;
template <class T>
using Allocated = std::unique_ptr<T, decltype(&std::free)>;

std::string binary_of(plist_t root) {
  char* data = nullptr;
  std::uint32_t size = 0;
  plist_to_bin(root, &data, &size);
  const std::unique_ptr<char, decltype(&plist_to_bin_free)> owner(data, plist_to_bin_free);
  return {data, size};
}

std::vector<std::pair<std::string, plist_t>> members_of(plist_t dict) {
  plist_dict_iter iterator = nullptr;
  plist_dict_new_iter(dict, &iterator);
  const Allocated<void> owner(iterator, std::free);
  std::vector<std::pair<std::string, plist_t>> members;
  for (;;) {
    char* key = nullptr;
    plist_t value = nullptr;
    plist_dict_next_item(dict, iterator, &key, &value);
    const Allocated<char> key_owner(key, std::free);
    if (key == nullptr || value == nullptr) {
      return members;
    }
    members.emplace_back(key, value);
  }
}

// As XML spells it, with any fraction of a second.
Setting date_of(plist_t node) {
  constexpr std::time_t kYear2001 = 978'307'200;
  std::int32_t seconds = 0;
  std::int32_t micros = 0;
  plist_get_date_val(node, &seconds, &micros);
  return tagged("date", fmt::format("{:%Y-%m-%dT%H:%M:%S}{}Z", fmt::gmtime(kYear2001 + seconds),
                                    micros == 0 ? "" : fmt::format(".{:06}", micros)));
}

Setting setting_of(plist_t node) {
  std::uint64_t number = 0;
  double real = 0;
  std::string json;
  switch (plist_get_node_type(node)) {
    case PLIST_STRING: {
      const char* text = plist_get_string_ptr(node, &number);
      return {Type::Text, {text, number}};
    }
    case PLIST_DATA: {
      const char* data = plist_get_data_ptr(node, &number);
      return tagged("data", to_base64({data, number}));
    }
    case PLIST_UINT:
      plist_get_uint_val(node, &number);
      return {Type::Int, std::to_string(static_cast<std::int64_t>(number))};
    case PLIST_REAL: plist_get_real_val(node, &real); return float_setting(real);
    case PLIST_BOOLEAN: return {Type::Other, plist_bool_val_is_true(node) != 0 ? "true" : "false"};
    case PLIST_DATE: return date_of(node);
    case PLIST_UID: plist_get_uid_val(node, &number); return tagged("uid", std::to_string(number));
    case PLIST_ARRAY:
      json = "[";
      for (std::uint32_t i = 0; i < plist_array_get_size(node); ++i) {
        append_json(json, {}, json_of(setting_of(plist_array_get_item(node, i))));
      }
      return {Type::Other, json + ']'};
    case PLIST_DICT:
      json = "{";
      for (const auto& [key, value] : members_of(node)) {
        append_json(json, key, json_of(setting_of(value)));
      }
      return {Type::Other, json + '}'};
    default: return {Type::Other, "null"};
  }
}

plist_t node_of(const Setting& setting) {
  if (setting.type == Type::Int) {
    return plist_new_uint(static_cast<std::uint64_t>(*parse_integer<std::int64_t>(setting.value)));
  }
  return setting.type == Type::Float ? plist_new_real(float_of(setting))
                                     : plist_new_string(setting.value.c_str());
}

class BinaryPlist final : public File {
 public:
  Result<void> load(Bytes source) {
    flavour = Flavour::Plist;
    bytes = std::move(source);
    sections.emplace_back();
    const Owned root = parsed();
    if (plist_get_node_type(root.get()) != PLIST_DICT) {
      return fail(ErrorCode::Damaged, "{}",
                  root ? "a plist of preferences holds one dictionary, and this one does not"
                       : "the binary plist is damaged or cut short");
    }
    for (const auto& [key, value] : members_of(root.get())) {
      entries.push_back({key, setting_of(value)});
    }
    return {};
  }

 private:
  Owned parsed() const {
    plist_t root = nullptr;
    if (bytes.size() <= std::numeric_limits<std::uint32_t>::max()) {
      plist_from_bin(bytes.view().data(), static_cast<std::uint32_t>(bytes.size()), &root);
    }
    return {root, plist_free};
  }

  Result<std::string> written(std::span<const Change> changes) const override {
    const Owned root = parsed();
    for (const Change& change : changes) {
      const Entry* old = change.entry ? &entries[*change.entry] : nullptr;
      if (change.setting) {
        const bool same = old != nullptr && old->setting == *change.setting;
        plist_dict_set_item(root.get(), change.key.c_str(),
                            same ? plist_copy(plist_dict_get_item(root.get(), old->key.c_str()))
                                 : node_of(*change.setting));
      }
      if (old != nullptr && (!change.setting || old->key != change.key)) {
        plist_dict_remove_item(root.get(), old->key.c_str());
      }
    }
    return binary_of(root.get());
  }
};

}  // namespace

Result<FilePtr> read_binary_plist(Bytes bytes) {
  return load_file<BinaryPlist>(std::move(bytes));
}

std::string blank_binary_plist() {
  return binary_of(Owned(plist_new_dict(), plist_free).get());
}

}  // namespace save::prefs
