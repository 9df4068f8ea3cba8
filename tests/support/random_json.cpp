#include "support/random_json.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <string_view>

namespace {

std::string one_of(const std::vector<std::string_view>& choices) {
  return std::string(choices[pick_below(choices.size())]);
}

std::string space() {
  return one_of({"", "", "", " ", "\n  ", "\r\n\t"});
}

std::string scalar(Dialect dialect) {
  if (dialect == Dialect::Game && pick_below(3) == 0) {
    return one_of({"NaN", "Infinity", "-Infinity", "1e99999", "123456789012345678901234567890",
                   R"("\ud800")", "\"\xFF\"", R"("{hero}")", "-0", "2.50"});
  }
  return one_of({"0", "1", "2", "-7", "1.0", "0.25", "1E-05", "9007199254740992",
                 "9007199254740993", "18446744073709551615", "true", "false", "null", R"("")",
                 R"("a")", R"("\u0061")", R"("é\/\n\"\\")", R"("\ud83d\ude00")", R"("a b]")"});
}

void append(Sample& whole, const Sample& part, const std::string& prefix) {
  for (const Spot& spot : part.spots) {
    whole.spots.push_back({prefix + spot.path, whole.text.size() + spot.begin,
                           whole.text.size() + spot.end, spot.json});
  }
  whole.text += part.text;
}

Sample value(Dialect dialect, int depth);

Sample container(Dialect dialect, int depth) {
  const bool object = pick_below(2) == 0;
  std::vector<std::string> names;
  for (std::size_t left = pick_below(5); left > 0; --left) {
    std::string name = one_of({"id", "n", "a.b", "", "x/y~", "é", R"(q\"\u001b)", "*", "-1", "0"});
    if (!object || dialect == Dialect::Game || std::ranges::count(names, name) == 0) {
      names.push_back(std::move(name));
    }
  }
  Sample out{object ? "{" : "[", {}};
  for (auto name = names.begin(); name != names.end(); ++name) {
    out.text += (name == names.begin() ? "" : ",") + space();
    std::string step = '[' + std::to_string(name - names.begin()) + ']';
    if (object) {
      out.text += '"' + *name + '"' + space() + ':' + space();
      step = "[\"" + *name + "\"][#" + std::to_string(std::count(names.begin(), name, *name)) + ']';
    }
    append(out, value(dialect, depth - 1), step);
    out.text += space();
  }
  out.text += object ? '}' : ']';
  return out;
}

Sample value(Dialect dialect, int depth) {
  const std::size_t kind = depth == 0 ? 0 : pick_below(6);
  Sample out = kind < 2 ? Sample{scalar(dialect), {}} : container(dialect, depth);
  if (kind == 5 && dialect == Dialect::Game) {
    out = randomly_quoted(out);
  }
  out.spots.push_back({"", 0, out.text.size(), out.text});
  return out;
}

}  // namespace

std::size_t pick_below(std::size_t bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, bound));
}

Sample random_json(Dialect dialect) {
  Sample out{space(), {}};
  append(out, value(dialect, 3), "");
  out.text += space();
  return out;
}

Sample randomly_quoted(const Sample& inner) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  const std::size_t period = 2 + pick_below(20);
  Sample out{"\"", inner.spots};
  std::vector<std::size_t> offsets;
  for (const char c : inner.text) {
    offsets.push_back(out.text.size());
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || (byte < 0x80 && offsets.size() % period == 0)) {
      out.text += std::string("\\u00") + kHex[byte / 16U] + kHex[byte % 16U];
    } else {
      out.text += c == '"' || c == '\\' || c == '/' ? std::string{'\\', c} : std::string{c};
    }
  }
  offsets.push_back(out.text.size());
  out.text += '"';
  for (Spot& spot : out.spots) {
    spot.begin = offsets[spot.begin];
    spot.end = offsets[spot.end];
  }
  return out;
}
