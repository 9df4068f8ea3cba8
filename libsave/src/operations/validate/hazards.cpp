#include "operations/validate/hazards.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "formats/conventions/load_faults.hpp"
#include "formats/damage/nested.hpp"
#include "tree/compare/members.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/selector.hpp"

namespace save {
namespace {

constexpr std::size_t kMostOfAKind = 10;

// Searches the root or one payload.
class HazardSearch {
 public:
  HazardSearch(const Model& model, std::string section)
      : model_(model), section_(std::move(section)) {}

  void run_on_root() {
    for (const SectionPlace& place : model_.places) {
      payloads_.insert(place.payload.id());
    }
    // Payloads in strings are searched one by one, so the root's text is not worth screening.
    if (model_.sections.empty() || model_.version_on_root) {
      note_load_faults(model_.root->tree());
    }
    visit(model_.root->root());
  }
  void run_on(Value payload) {
    if (!model_.version_on_root) {
      note_load_faults(payload.tree());
    }
    visit(payload);
  }

  std::vector<Finding> findings;  // The first of each kind.
  std::map<std::string, std::size_t> counts;

 private:
  // Adds a finding at `at`, or at the value being visited if `at` is empty.
  void note(const std::string& code, std::string message, Severity severity = Severity::Warning,
            Value at = {}) {
    if (++counts[code] <= kMostOfAKind) {
      Path path = at ? path_to(at) : Path();
      for (const auto& [child, index] : trail_) {
        path.push_back(child.is_member() ? PathSegment::member(child.name())
                                         : PathSegment::item(index));
      }
      findings.push_back({code, severity, section_, format_path(path), std::move(message)});
    }
  }

  void note_load_faults(const Tree& tree) {
    for (LoadFault& fault : find_load_faults(tree)) {
      note(std::string(fault.code), std::move(fault.message), Severity::Warning, fault.at);
    }
  }

  [[gnu::noinline]] void visit(Value value) {
    if ((&value.tree() == &model_.root->tree() && payloads_.contains(value.id())) ||
        (value.has(Node::kUnread) && !holds_any_of(value.json(), "NI"))) {
      return;
    }
    if (value.is(Kind::Number) && !is_digit(value.json().back()) && value.rules().is_json) {
      note("non-finite-number",
           (&value.tree() == &model_.root->tree() ? model_.root->spelled(value) : value.text()) +
               " is not a valid number in strict JSON, and is often the result of a bug");
    } else if (may_hold_json(value)) {
      visit_inside(value);
    } else if (value.is(Kind::Object)) {
      check_members(value);
    }
    visit_children(value);
  }

  // This hot loop skips most values, so keep it small.
  [[gnu::flatten]] void visit_children(Value value) {
    std::size_t index = 0;
    for (const Value child : value) {
      if (child.is(Kind::Number) ? !is_digit(child.json().back())
                                 : child.is_container() || may_hold_json(child)) {
        trail_.emplace_back(child, index);
        visit(child);
        trail_.pop_back();
      }
      ++index;
    }
  }

  void visit_inside(Value host) {
    if (const Result<ViewPtr> inside = read_nested(host)) {
      if (const Result<void> allowed = check_nesting(host, **inside); allowed) {
        visit((*inside)->root());
      } else {
        note(std::string(kDamagedPayload), "this text was not checked: " + allowed.error().message);
      }
    } else if (const std::optional<Error> damage = damage_inside(host)) {
      note(std::string(kDamagedPayload),
           fmt::format("the JSON in this text cannot be read at its own offset {}, {}",
                       damage->position.value_or(Position{}).offset, damage->message),
           Severity::Error);
    }
  }

  void check_members(Value object) {
    const NameScreening names = screen_names(object);
    bool leading = true;
    for (auto at = object.begin(); names.may_need_first_place && at != object.end(); ++at) {
      const Value member = *at;
      const Convention* convention = needs_first_place(member);
      if (convention != nullptr && !leading) {
        note("metadata-order", fmt::format("{} is not at the start of its object, the only place "
                                           "where {} reads it by default",
                                           member.name(), convention->serializer));
      }
      leading = leading && convention != nullptr;
    }
    if (names.may_repeat) {
      const std::vector<Value> members = object.children();
      const auto numbers = occurrences(members);
      for (std::size_t i = 0; i < members.size(); ++i) {
        if (numbers[i] == 1) {
          note(
              "repeated-key",
              fmt::format("\"{}\" appears more than once, and readers differ on which one they use",
                          members[i].name()));
        }
      }
    }
  }

  const Model& model_;
  std::string section_;
  std::unordered_set<NodeId> payloads_;
  std::vector<std::pair<Value, std::size_t>> trail_;  // Each value on the way, with its index.
};

}  // namespace

Hazards find_hazards(const Model& model, std::size_t jobs) {
  const std::size_t count =
      model.sections_are_records || model.sections_are_files ? 0 : model.sections.size();
  Hazards all{model.root->nonstandard_syntax(), std::vector<Parsed>(count)};
  std::vector<std::unique_ptr<HazardSearch>> searches(count + 1);
  searches[0] = std::make_unique<HazardSearch>(model, "");
  searches[0]->run_on_root();
  in_parallel(count, model.bytes.size() < kWorthThreads ? 1 : jobs, [&](std::size_t i) {
    if (const Result<ViewPtr> payload = model.payload(i)) {
      all.payloads[i] = Parsed::Yes;
      HazardSearch search(model, model.sections[i].id);
      search.run_on((*payload)->root());
      searches[i + 1] =
          search.counts.empty() ? nullptr : std::make_unique<HazardSearch>(std::move(search));
    }
  });
  std::erase(searches, nullptr);
  std::map<std::string, std::size_t> shown;
  std::map<std::string, std::size_t> counts;
  for (const auto& search : searches) {
    std::ranges::copy_if(
        search->findings, std::back_inserter(all.findings),
        [&](const Finding& finding) { return ++shown[finding.code] <= kMostOfAKind; });
    for (const auto& [code, found] : search->counts) {
      counts[code] += found;
    }
  }
  for (const auto& [code, found] : counts) {
    if (found > kMostOfAKind) {
      all.findings.push_back(
          {code, Severity::Warning, {}, {}, fmt::format("and {} more", found - kMostOfAKind)});
    }
  }
  return all;
}

}  // namespace save
