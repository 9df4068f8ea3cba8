#include "operations/validate/identities.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "save/retired.hpp"
#include "tree/edit/finder.hpp"

namespace save {
namespace {

struct Mention {
  std::string id;
  std::string section;
  std::string path;
};

class IdentityCheck {
 public:
  IdentityCheck(const Model& model, const ProjectData& project)
      : model_(model), project_(project) {}

  std::vector<Finding> run() {
    collect(project_.root, model_.root, "");
    for (std::size_t i = 0; i < model_.sections.size(); ++i) {
      const std::string& owner = model_.sections[i].owner;
      if (!model_.sections_are_files) {
        collect_section(project_.package_of(owner), i);
        continue;
      }
      for (const KeyedPackage& keyed : project_.packages_of(owner)) {
        collect_section(keyed.package, i);
      }
    }
    for (const auto& [rule, miss] : misses_) {
      if (!matched_.contains(rule)) {
        found_.push_back(miss);
      }
    }
    note_misspelt_owners();
    judge();
    return std::move(found_);
  }

 private:
  void collect_section(const Package* package, std::size_t index) {
    if (package == nullptr || !has_rules(*package)) {
      return;
    }
    if (const Result<ViewPtr> payload = model_.payload(index)) {
      collect(*package, *payload, model_.sections[index].id);
    } else if (payload.error().code != ErrorCode::Unavailable) {
      complete_ = false;  // Its damage is reported elsewhere.
    }
  }

  void collect(const Package& package, const ViewPtr& view, const std::string& section) {
    NestedJson nested;
    collect(package.identities, nested, view, section, claims_);
    collect(package.references, nested, view, section, references_);
  }

  void collect(const std::vector<Path>& rules, NestedJson& nested, const ViewPtr& view,
               const std::string& section, std::vector<Mention>& mentions) {
    std::set<std::pair<const Tree*, NodeId>> seen;  // Two rules may reach one value.
    for (const Path& rule : rules) {
      const Result<Matches> matches = find(nested, {view->root()}, rule, KeepPaths::Yes);
      if (matches && matches->missed()) {
        note_miss(rule, section, matches->miss);
        continue;
      }
      matched_.insert(&rule);
      if (!matches) {
        unusable(rule, section, matches.error().message);
        continue;
      }
      for (const Match& match : matches->found) {
        // An element may be repeated, and may have attributes beside its text.
        const bool repeated = match.value.is_repetition();
        for (const Value item : repeated ? match.value.children() : std::vector{match.value}) {
          const Value id = item.own_text();
          if (id.is_container() && !id.member("@xsi:nil")) {
            unusable(
                rule, section,
                fmt::format("{} is {}, not an id", format_path(match.path), describe(id.kind())));
          } else if (!id.is_container() && !id.is(Kind::Null) && !id.is_empty_text() &&
                     seen.emplace(&id.tree(), id.id()).second) {
            mentions.push_back({id.text(), section, format_path(match.path)});
          }
        }
      }
    }
  }

  // A rule that could not be applied proves nothing about the save, so that is an error.
  void unusable(const Path& rule, const std::string& section, const std::string& why) {
    complete_ = false;
    if (unusable_.insert(&rule).second) {
      add("unusable-rule", {{}, section, format_path(rule)},
          "this rule of the project file cannot be applied: " + why);
    }
  }

  // A rule that matches in no section is probably a typo, and would otherwise accept every save.
  void note_miss(const Path& rule, const std::string& section, const std::string& why) {
    if (noted_.insert(&rule).second) {
      misses_.emplace_back(&rule,
                           Finding{"unused-rule", Severity::Warning, section, format_path(rule),
                                   "this rule of the project file finds no id: " + why});
    }
  }

  void add(const char* code, const Mention& at, std::string message) {
    found_.push_back({code, Severity::Error, at.section, at.path, std::move(message)});
  }

  static bool has_rules(const Package& package) {
    return !package.identities.empty() || !package.references.empty();
  }

  void note_misspelt_owners() {
    if (std::ranges::none_of(project_.packages,
                             [](const auto& each) { return has_rules(each.second); })) {
      return;
    }
    std::set<std::string> distinct;
    std::set<const Package*> used;
    for (const Section& section : model_.sections) {
      if (distinct.insert(section.owner).second) {
        used.insert(project_.package_of(section.owner));
      }
    }
    std::erase_if(distinct,
                  [&](const std::string& owner) { return project_.package_of(owner) != nullptr; });
    const std::vector<std::string> unknown(distinct.begin(), distinct.end());
    for (const auto& [name, package] : project_.packages) {
      if (used.contains(&package) || !has_rules(package)) {
        continue;
      }
      if (const std::string hint = suggestion(name, unknown); !hint.empty()) {
        found_.push_back({"unused-rule",
                          Severity::Warning,
                          {},
                          {},
                          fmt::format("no section has the owner {}{}", name, hint)});
      }
    }
  }

  void judge() {
    RetiredList list = read_retired(model_.bundle);
    found_.insert(found_.end(), list.findings.begin(), list.findings.end());
    const std::unordered_set<std::string> retired(list.ids.begin(), list.ids.end());
    if (!retired.empty() && matched_.empty() && misses_.empty()) {
      found_.push_back({"unused-rule",
                        Severity::Warning,
                        {},
                        {},
                        "the slot has retired ids, but no \"identities\" in a project file say "
                        "where to look for them"});
    }
    std::unordered_map<std::string_view, const Mention*> owners;
    for (const Mention& claim : claims_) {
      if (const auto [first, fresh] = owners.emplace(claim.id, &claim); !fresh) {
        const Mention& other = *first->second;
        add("PK-REF-003", claim,
            fmt::format("the id \"{}\" is also claimed at {} in {}", claim.id, other.path,
                        other.section.empty() ? "the root" : "section " + other.section));
      }
      if (retired.contains(claim.id)) {
        add("PK-INSTANCE-001", claim,
            fmt::format("the id \"{}\" is retired, but still in the save", claim.id));
      }
    }
    for (const Mention& reference : references_) {
      if (complete_ && !owners.contains(reference.id)) {
        add("PK-REF-001", reference,
            fmt::format("nothing in the save has the id \"{}\"{}", reference.id,
                        retired.contains(reference.id) ? ", which is retired" : ""));
      }
    }
  }

  const Model& model_;
  const ProjectData& project_;
  std::vector<Mention> claims_;
  std::vector<Mention> references_;
  // True if every id was collected. Only then can a reference be reported as dangling.
  bool complete_ = true;
  std::set<const Path*> matched_;
  std::set<const Path*> noted_;
  std::set<const Path*> unusable_;
  std::vector<std::pair<const Path*, Finding>> misses_;
  std::vector<Finding> found_;
};

}  // namespace

std::vector<Finding> check_identities(const Model& model, const ProjectData& project) {
  return IdentityCheck(model, project).run();
}

}  // namespace save
