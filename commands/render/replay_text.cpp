#include "render/replay_text.hpp"

#include <fmt/core.h>

#include "render/advice.hpp"
#include "render/diff_text.hpp"
#include "render/status_text.hpp"
#include "save/text.hpp"

namespace savetool {
namespace {

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) {
    return word;
  }
  const bool as_bytes = save::printable(word) != word;
  std::string out = as_bytes ? "$'" : "'";
  for (const char c : word) {
    out += as_bytes && kPlain.find(c) == std::string_view::npos
               ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c))
           : c == '\'' ? R"('\'')"
                       : std::string(1, c);
  }
  return out + '\'';
}

void print_failure(const Console& out, const save::FixtureReport& report,
                   const std::string& rerun) {
  // The finding about a damaged fixture starts with the file's name already.
  const save::Finding* error = save::first_error(report.migration.findings);
  const bool is_named =
      error != nullptr && error->code == "damaged" && report.failure == error->message;
  out.print({{"FAIL  ", Style::Bad},
             {(is_named ? "" : report.file + ": ") + with_advice(*report.failure, report.hints)}});
  if (report.difference) {
    out.print("From what was expected to what the steps made:", Style::Dim);
    print_changes(out, *report.difference, {.list_noise = true});
  } else {
    print_refusal_details(out, report.migration.findings);
  }
  out.print({{"To run it again: ", Style::Dim}, {rerun}});
  out.print("");
}

}  // namespace

void print_fixture(const Console& out, const save::FixtureReport& report,
                   const std::string& rerun) {
  if (report.failure) {
    print_failure(out, report, rerun);
    return;
  }
  const std::string migrations = migrations_text(report.migration);
  const std::string what = report.expected_refusal ? "refused with " + *report.expected_refusal
                           : migrations.empty()    ? "up to date"
                                                   : migrations;
  out.print({{"ok    ", Style::Good},
             {report.file},
             {"  " + what, Style::Dim},
             {report.pinned ? "" : "  (unpinned)", Style::Changed}});
  for (const save::Blessing& blessing : report.blessed) {
    out.print({{blessing.created ? "Wrote " : "Rewrote ", Style::Changed},
               {blessing.file},
               {blessing.detail.empty() ? "" : ": " + blessing.detail, Style::Dim}});
    if (blessing.difference) {
      print_changes(out, *blessing.difference, {.list_noise = true});
    }
  }
}

std::string unexercised_text(const save::Unexercised& unexercised) {
  return fmt::format("no fixture exercises {}{}the step of {} from version {} to {}",
                     unexercised.op, unexercised.op.empty() ? "" : " in ",
                     unexercised.package_id.value_or("the root"), unexercised.from_version.text(),
                     unexercised.to_version.text());
}

std::string shell_command(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += (line.empty() ? "" : " ") + shell_word(word);
  }
  return line;
}

}  // namespace savetool
