#include "render/diff_outputs.hpp"

#include <array>

#include "render/diff_text.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

std::string patch_of(const Comparisons& comparisons, DiffStyle /*style*/) {
  return for_output(comparisons.all.front().patch);
}

constexpr std::array kDiffOutputs{
    DiffOutput{.name = "text", .print = print_comparisons},
    DiffOutput{.name = "json", .extension = ".json", .is_json = true},
    DiffOutput{.name = "markdown", .extension = ".md", .document = markdown_of},
    DiffOutput{.name = "html", .extension = ".html", .document = html_of},
    DiffOutput{.name = "patch", .document = patch_of, .suits_stores = false, .needs_patch = true},
};

}  // namespace

std::span<const DiffOutput> diff_outputs() {
  return kDiffOutputs;
}

}  // namespace savetool
