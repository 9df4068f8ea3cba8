#include "shell/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "save/detail/files.hpp"
#include "save/tools.hpp"

namespace savetool {
namespace {

constexpr std::size_t kMostOffers = 1000;

const OptionInfo* positional_at(const CommandInfo& command, std::size_t index) {
  for (const OptionInfo& option : command.options) {
    if (option.is_positional() && (option.many || index-- == 0)) {
      return &option;
    }
  }
  return nullptr;
}

bool takes_location(const OptionInfo& option) {
  const std::string& kind = option.is_positional() ? option.names.front() : option.type;
  return kind == "SAVE" || kind == "FROM" || kind == "TO" || kind == "DEST" || kind == "OLD" ||
         kind == "NEW" || kind == "LOCATION";
}

std::string from_home(const std::string& word) {
  const std::string home = save::os::environment("HOME");
  return word.starts_with("~/") && !home.empty() ? home + word.substr(1) : word;
}

std::string as_option_value(std::string_view name) {
  std::string text;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    text += byte <= ' ' || std::string_view("%&?#\x7F").find(c) != std::string_view::npos
                ? fmt::format("%{:02X}", byte)
                : std::string(1, c);
  }
  return text;
}

class Suggester {
 public:
  explicit Suggester(const CommandTree& tree) : tree_(tree), command_(&tree.program) {}

  void take(const std::string& word) {
    const std::size_t equals = word.find('=');
    if (awaited_ != nullptr) {
      take_value(*std::exchange(awaited_, nullptr), word);
    } else if (word == "--") {
      options_ended_ = true;
    } else if (is_option(word)) {
      const OptionInfo* option = command_->option(word.substr(0, equals));
      if (option != nullptr && equals != std::string::npos) {
        take_value(*option, word.substr(equals + 1));
      } else if (option != nullptr && !option->type.empty()) {
        awaited_ = option;
      }
    } else if (command_ == &tree_.program) {
      const CommandInfo* named = tree_.find(word);
      command_ = named == nullptr ? command_ : named;
    } else if (const OptionInfo* option = positional_at(*command_, positionals_++)) {
      take_value(*option, word);
    }
  }

  Offers finish(const std::string& word) {
    const auto project =
        project_file_ ? save::Project::load(*project_file_) : save::Project::find(".");
    project_ = project ? *project : save::Project();
    const std::size_t equals = word.find('=');
    if (awaited_ != nullptr) {
      offer_values(*awaited_, word);
    } else if (word.starts_with("--") && !options_ended_ && equals != std::string::npos) {
      if (const OptionInfo* option = command_->option(word.substr(0, equals))) {
        offer_values(*option, word.substr(equals + 1));
      }
      for (Offer& offer : offers_.words) {
        offer.word.insert(0, word, 0, equals + 1);
      }
    } else if (word.starts_with('-') && !options_ended_) {
      for (const OptionInfo& option : command_->options) {
        offers_.words.push_back({option.names.back(), option.help});
      }
    } else if (command_ == &tree_.program || (command_->name == "help" && positionals_ == 0)) {
      for (const CommandInfo& command : tree_.commands) {
        offers_.words.push_back({command.name, command.summary});
      }
    } else if (const OptionInfo* option = positional_at(*command_, positionals_)) {
      offer_values(*option, word);
    }
    std::vector<Offer>& all = offers_.words;
    std::erase_if(all, [&](const Offer& offer) {
      return !offer.word.starts_with(word) || save::printable(offer.word) != offer.word;
    });
    std::ranges::sort(all, {}, &Offer::word);
    all.erase(std::ranges::unique(all, {}, &Offer::word).begin(), all.end());
    all.resize(std::min(all.size(), kMostOffers));
    return offers_;
  }

 private:
  bool is_option(const std::string& word) const {
    return !options_ended_ && word.size() > 1 && word[0] == '-';
  }

  void take_value(const OptionInfo& option, const std::string& value) {
    if (option.names.back() == "--project") {
      project_file_ = from_home(value);
    } else if (option.is_positional() && takes_location(option)) {
      saves_.push_back(from_home(value));
    }
  }

  void offer_values(const OptionInfo& option, const std::string& typed) {
    const std::string& name = option.names.back();
    for (const std::string& choice : option.choices) {
      offers_.words.push_back({choice});
    }
    if (takes_location(option)) {
      offer_locations(typed);
    } else if (name == "--section" || name == "--match") {
      for (const std::string& location : saves_) {
        offer_from(location, name == "--section");
      }
    } else if (name == "--to") {
      offers_.words.push_back({"root="});
      const save::SaveSchemaVersionMap versions = project_.versions();
      for (const auto& entry : versions.all()) {
        offers_.words.push_back({entry.first + '='});
      }
    } else {
      offers_.files = option.type == "FILE" || (name == "PATH" && option.many);
    }
  }

  // A stream is left unread, or completing would wait on it and use it up.
  std::vector<save::Slot> slots_of(const std::string& location) const {
    const auto store = save::Store::open(location, project_);
    auto selection = store ? store->select() : store.error();
    return selection && !selection->slots.front().is_stream() ? std::move(selection->slots)
                                                              : std::vector<save::Slot>();
  }

  void offer_from(const std::string& location, bool sections) {
    const std::vector<save::Slot> slots = slots_of(location);
    if (!sections) {
      for (const save::Slot& slot : slots) {
        offers_.words.push_back({slot.id().name});
      }
    } else if (!slots.empty()) {
      const auto document = slots.front().load({.project = project_});
      for (const save::Section& section :
           document ? document->sections() : std::span<const save::Section>()) {
        offers_.words.push_back({section.id});
      }
    }
  }

  void offer_slots(const std::string& store) {
    const std::string before = store + (store.find('?') == std::string::npos ? "?slot=" : "&slot=");
    for (const save::Slot& slot : slots_of(store)) {
      offers_.words.push_back({before + as_option_value(slot.id().name)});
    }
  }

  void offer_locations(const std::string& typed) {
    const std::size_t colon = typed.find(':');
    const std::string scheme = typed.substr(0, colon == std::string::npos ? 0 : colon);
    const save::SaveBackendRegistry backends;
    const bool has_path = backends.takes_path(scheme);
    const bool is_location =
        typed.starts_with('@') ||
        std::ranges::count(backends.providers(), scheme, &save::SaveBackendProvider::scheme) > 0;
    if (is_location && typed.find('?') != std::string::npos) {
      offer_slots(typed.substr(0, typed.find_last_of("?&")));
    } else if (typed.starts_with('@')) {
      for (const std::string& name : project_.location_names()) {
        offers_.words.push_back({'@' + name});
      }
    } else if (has_path) {
      const std::size_t cut = std::max(colon + 1, typed.find_last_of(save::os::separators()) + 1);
      const std::string folder = typed.substr(colon + 1, cut - colon - 1);
      const auto names = save::os::list_directory(folder);
      for (const std::string& name : names ? *names : std::vector<std::string>()) {
        if (!name.starts_with('.') || typed.size() > cut) {
          offers_.words.push_back(
              {typed.substr(0, cut) + name +
               (save::os::has_type(folder + name, save::os::FileType::Directory) ? "/" : "")});
        }
      }
    }
    offers_.files = !is_location;
  }

  const CommandTree& tree_;
  const CommandInfo* command_;
  const OptionInfo* awaited_ = nullptr;  // An option whose value comes next.
  bool options_ended_ = false;
  std::size_t positionals_ = 0;
  std::vector<std::string> saves_;
  std::optional<std::string> project_file_;
  save::Project project_;
  Offers offers_;
};

}  // namespace

Offers suggest(const CommandTree& tree, const std::vector<std::string>& words) {
  Suggester suggester(tree);
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    suggester.take(words[i]);
  }
  return suggester.finish(words.back());
}

}  // namespace savetool
