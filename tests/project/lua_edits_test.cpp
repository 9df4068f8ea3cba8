// Random Lua edits, made also on a plain model that knows what the result is and what was lost.
#include <rapidcheck.h>

#include <algorithm>

#include "support/steps.hpp"

namespace {

enum class SaveSyntax : std::uint8_t { Json, Commented, Xml };

struct ModelItem {
  std::string id;
  int n;
  int saved_n = -1;  // Below 0 for an item that the script made.
  bool is_rebuilt = false;
};

class EditedSave {
 public:
  explicit EditedSave(SaveSyntax syntax) : syntax_(syntax) {
    for (std::size_t i = below(5); i-- > 0;) {
      const int n = static_cast<int>(below(3));
      bag_.push_back({"old" + std::to_string(i), n, n});
    }
    for (std::size_t i = 2 + below(3); i-- > 0;) {
      tags_.push_back("tag" + std::to_string(i));
      skills_.push_back("skill" + std::to_string(i));
    }
  }

  std::string text(int version) const {
    const auto item = [&](const ModelItem& each) {
      return object(member("id", scalar(each.id)) + comma() + member("n", std::to_string(each.n)));
    };
    const auto tag = [&](const std::string& each) { return scalar(each); };
    std::string skills;
    for (const std::string& skill : skills_) {
      skills += (skills.empty() ? "" : comma()) + member(skill, object(""));
    }
    const std::string body =
        member("bag", list(bag_, item)) + comma() + member("chest", list(chest_, item)) + comma() +
        member("tags", list(tags_, tag)) + comma() + member("skills", object(skills));
    const std::string v = std::to_string(version);
    return syntax_ == SaveSyntax::Xml
               ? "<s v='" + v + "'>" + body + "</s>"
               : "{\"v\":" + v + (syntax_ == SaveSyntax::Json ? "," : ", // note\n") + body + "}";
  }

  // Makes a few edits, and returns the script that makes the same.
  std::string edit() {
    std::string script =
        "local function open(name) if p[name] == '' then p[name] = json.object() end "
        "return json.items(p[name].li) end\n"
        "local bag, chest, tags = open('bag'), open('chest'), open('tags')\n";
    for (std::size_t left = 1 + below(5); left-- > 0;) {
      script += (bag_.empty() || below(3) == 0 ? edit_others() : edit_item()) + '\n';
    }
    // An item that is rebuilt, changed and moved to another list needs `drops`.
    is_undecided = is_undecided || std::ranges::any_of(chest_, [](const ModelItem& item) {
                     return item.is_rebuilt && item.n != item.saved_n;
                   });
    return script + "p.bag.li, p.chest.li, p.tags.li = bag, chest, tags";
  }

  bool has_lost = false;
  bool is_undecided = false;

 private:
  static std::size_t below(std::size_t count) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, count));
  }

  bool is_xml() const { return syntax_ == SaveSyntax::Xml; }
  std::string comma() const { return is_xml() ? "" : ","; }
  std::string scalar(const std::string& text) const { return is_xml() ? text : in_quotes(text); }
  std::string object(const std::string& body) const { return is_xml() ? body : '{' + body + '}'; }
  std::string member(const std::string& name, const std::string& value) const {
    return is_xml() ? '<' + name + '>' + value + "</" + name + '>' : in_quotes(name) + ':' + value;
  }

  template <class Item, class Spell>
  std::string list(const std::vector<Item>& items, const Spell& spell) const {
    std::string all;
    for (const Item& item : items) {
      all += (all.empty() ? "" : comma()) + (is_xml() ? member("li", spell(item)) : spell(item));
    }
    return is_xml() ? all : R"({"li":[)" + all + "]}";
  }

  std::string make_item(ModelItem& item) {
    item = {"new" + std::to_string(made_), made_};
    made_ += 100;
    return "{ id = '" + item.id + "', n = " + std::to_string(item.n) + " }";
  }

  // Once a script has read all of an item, a table in its place may be a conversion of it.
  void lose(const ModelItem& item) {
    if (item.saved_n >= 0) {
      (item.is_rebuilt ? is_undecided : has_lost) = true;
    }
  }

  std::string edit_item() {
    const std::size_t i = below(bag_.size());
    const auto place = bag_.begin() + static_cast<std::ptrdiff_t>(i);
    const std::string at = "bag[" + std::to_string(i + 1) + "]";
    std::string take = "table.remove(bag, " + std::to_string(i + 1) + ")";
    switch (below(8)) {
      case 0:
        std::ranges::stable_sort(bag_, {}, &ModelItem::n);
        return "table.sort(bag, function(a, b) return a.n < b.n end)";
      case 1: std::swap(bag_[0], bag_[i]); return "bag[1], " + at + " = " + at + ", bag[1]";
      case 2: ++place->n; return at + ".n = " + at + ".n + 1";
      case 3:
        chest_.push_back(*place);
        bag_.erase(place);
        return "table.insert(chest, " + take + ")";
      case 4:
        place->is_rebuilt = true;
        ++place->n;
        return at + " = { id = " + at + ".id, n = " + at + ".n + 1 }";
      case 5:
        place->is_rebuilt = true;
        std::rotate(place, place + 1, bag_.end());
        return "do local it = " + take + " table.insert(bag, { id = it.id, n = it.n }) end";
      case 6: lose(*place); return at + " = " + make_item(*place);
      default:
        lose(*place);
        bag_.erase(place);
        return take;
    }
  }

  std::string edit_others() {
    const std::size_t choice = below(6);
    if (choice == 0 && !tags_.empty()) {
      has_lost = has_lost || tags_.back().starts_with("tag");
      tags_.pop_back();
      return "table.remove(tags)";
    }
    if (choice == 1 && !skills_.empty()) {
      has_lost = true;
      const std::string name = skills_.back();
      skills_.pop_back();
      return "p.skills." + name + " = nil";
    }
    if (choice == 2) {
      std::ranges::sort(tags_);
      return "table.sort(tags)";
    }
    if (choice == 3) {
      tags_.push_back("word" + std::to_string(++made_));
      return "table.insert(tags, '" + tags_.back() + "')";
    }
    return choice == 4 ? "table.insert(chest, " + make_item(chest_.emplace_back()) + ")"
                       : "table.insert(bag, " + make_item(bag_.emplace_back()) + ")";
  }

  SaveSyntax syntax_;
  std::vector<ModelItem> bag_;
  std::vector<ModelItem> chest_;
  std::vector<std::string> tags_;
  std::vector<std::string> skills_;
  int made_ = 100;
};

}  // namespace

TEST_CASE("random Lua edits give the model's result and are refused just when it loses data") {
  for (const SaveSyntax syntax : {SaveSyntax::Json, SaveSyntax::Commented, SaveSyntax::Xml}) {
    CHECK(rc::check([&] {
      EditedSave model(syntax);
      const std::string before = model.text(1);
      const std::string script = model.edit();
      const std::string version = syntax == SaveSyntax::Xml ? "@v" : "v";
      std::string after = after_root_lua(before, version, script);
      RC_LOG() << before << '\n' << script << '\n' << after << '\n';
      const bool refused = after.starts_with("data-loss");
      RC_ASSERT((refused == model.has_lost || (refused && model.is_undecided)));
      if (refused) {
        after = after_root_lua(before, version, script, R"(,"drops":["**"])");
      }
      RC_ASSERT(changes_in(must(save::diff(document(model.text(2)), document(after)))).empty());
    }));
  }
}
