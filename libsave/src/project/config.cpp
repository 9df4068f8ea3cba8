#include "project/config.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "os/files.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/json/json_writer.hpp"

namespace save {
namespace {

// Comments and trailing commas become spaces, so that lines and columns stay correct. An unclosed
// comment is left in place, so that the reader reports its position.
std::string without_comments(std::string_view source) {
  std::string text(source);
  bool in_string = false;
  std::size_t last = 0;  // The last character outside comments and white space.
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view two = source.substr(i, 2);
    std::size_t end = i;
    if (in_string || text[i] == '"') {
      in_string = in_string != (text[i] == '"');
      i += text[i] == '\\' ? 1U : 0U;
    } else if (two == "//") {
      end = std::min(source.find_first_of("\r\n", i), source.size());
    } else if (const auto close = two == "/*" ? source.find("*/", i + 2) : std::string::npos;
               close != std::string::npos) {
      end = close + 2;
    }
    if (end > i) {
      for (; i < end; ++i) {
        text[i] = text[i] == '\n' ? '\n' : ' ';
      }
      --i;
    } else if (i < text.size() && !is_space(text[i])) {
      if (!in_string && (text[i] == ']' || text[i] == '}') && text[last] == ',') {
        text[last] = ' ';
      }
      last = i;
    }
  }
  return text;
}

std::string subject(Value value) {
  return value.is_member() ? fmt::format("\"{}\"", value.name()) : "this";
}

}  // namespace

Config::Config(std::shared_ptr<const Tree> tree, std::string file)
    : tree_(std::move(tree)), file_(std::move(file)) {}

Result<Config> Config::parse(std::string_view text, const std::string& file) {
  Result<Tree> tree = read_json(without_comments(as_utf8(text)));
  if (!tree) {
    Error error = within(file, tree.error());
    error.code = ErrorCode::Project;
    return error;
  }
  return Config(std::make_shared<const Tree>(std::move(*tree)), file);
}

Error Config::error(Value at, std::string_view problem) const {
  const Position position = position_in(tree_->text.view(), start_of(at));
  return {ErrorCode::Project,
          fmt::format("{}: {}: {}", file_, to_string(position), problem),
          {},
          position};
}

void Config::warn(Value at, std::string_view problem) {
  warnings_.push_back(error(at, problem).message);
}

Result<void> Config::expect(Value value, Kind kind) const {
  if (value.is(kind)) {
    return {};
  }
  return error(value, fmt::format("{} must be {}, but is {}", subject(value), describe(kind),
                                  describe(value.kind())));
}

Result<void> Config::expect_map(Value value) const {
  SAVE_CHECK(expect(value, Kind::Object));
  std::set<std::string_view> seen;
  for (const Value member : value) {
    if (!seen.insert(member.name()).second) {
      return error(member, subject(member) + " appears twice");
    }
  }
  return {};
}

Result<void> Config::expect_object(Value value, const std::vector<std::string>& known) const {
  SAVE_CHECK(expect_map(value));
  for (const Value member : value) {
    if (std::ranges::count(known, member.name()) == 0) {
      const std::string hint = suggestion(member.name(), known);
      return error(member, fmt::format("unknown key {}{}", subject(member),
                                       hint.empty() ? "; the keys allowed here are " + listed(known)
                                                    : hint));
    }
  }
  return {};
}

Result<Value> Config::required(Value object, std::string_view name) const {
  if (const Value member = object.member(name)) {
    return member;
  }
  return error(object, fmt::format("{} needs \"{}\"", subject(object), name));
}

Result<std::vector<Value>> Config::children(Value object, std::string_view name, Kind kind) const {
  const Value container = object.member(name);
  if (!container) {
    return std::vector<Value>{};
  }
  SAVE_CHECK(kind == Kind::Object ? expect_map(container) : expect(container, kind));
  return container.children();
}

Result<std::string> Config::text(Value value) const {
  SAVE_CHECK(expect(value, Kind::String));
  return value.text();
}

Result<bool> Config::flag(Value object, std::string_view name) const {
  const Value value = object.member(name);
  if (value) {
    SAVE_CHECK(expect(value, Kind::Bool));
  }
  return value && value.json() == "true";
}

Result<Version> Config::version(Value value, const VersionOrder& order) const {
  std::string spelled = value.text();
  if (value.is(Kind::Number) && spelled.ends_with(".0")) {
    spelled.resize(spelled.size() - 2);  // A tool that uses doubles writes the integer 2 as 2.0.
  }
  Result<Version> version = order.read(spelled);
  return version ? std::move(version)
                 : error(value, fmt::format("{} must be a version, but {} {}", subject(value),
                                            compact(value), version.error().message));
}

Result<Path> Config::path(Value value) const {
  SAVE_TRY(spelled, text(value));
  Result<Path> parsed = parse_path(spelled);
  return parsed ? std::move(parsed) : error(value, parsed.error().message);
}

Result<Path> Config::name_as_path(Value member) const {
  Result<Path> parsed = parse_path(member.name());
  return parsed ? std::move(parsed) : error(member, parsed.error().message);
}

Result<std::vector<Path>> Config::paths(Value object, std::string_view name) const {
  SAVE_TRY(items, children(object, name, Kind::Array));
  std::vector<Path> all;
  for (const Value item : items) {
    SAVE_TRY(parsed, path(item));
    all.push_back(parsed);
  }
  return all;
}

Result<std::string> Config::file_name(Value value) const {
  SAVE_TRY(name, text(value));
  return os::is_rooted(name) ? name : os::join(os::parent_of(file_), name);
}

Result<Config::NamedFile> Config::named_file(Value value) {
  SAVE_TRY(where, file_name(value));
  const std::string key = os::normal_path(where);
  const Result<std::optional<Bytes>> bytes =
      files_ == nullptr       ? os::read_file(where, kDefaultMaxSize)
      : files_->contains(key) ? std::optional(files_->at(key))
                              : std::nullopt;
  if (!bytes || !*bytes) {
    return error(value, bytes ? where + ": no such file" : bytes.error().message);
  }
  named_files_.push_back(where);
  return NamedFile{where, **bytes};
}

}  // namespace save
