#include "backends/file/screenshots.hpp"

#include "base/error.hpp"
#include "os/files.hpp"

namespace save {

const std::vector<std::string>& screenshot_parts() {
  static const std::vector<std::string> parts = [] {
    std::vector<std::string> names{".png", ".jpg", ".jpeg", ".bmp", ".tga", ".PNG", ".JPG"};
    for (std::string& name : names) {
      name.insert(0, Bundle::kScreenshot);
    }
    return names;
  }();
  return parts;
}

bool is_screenshot(std::string_view part) {
  return part.starts_with(Bundle::kScreenshot);
}

std::string screenshot_path(const std::string& file, std::string_view part) {
  const std::string name = os::name_of(file);
  part.remove_prefix(std::string_view(Bundle::kScreenshot).size());
  return os::join(os::parent_of(file), name.substr(0, name.rfind('.')) + std::string(part));
}

Result<void> check_screenshots(const std::string& file, const Bundle& next,
                               const FileJudge& judge) {
  for (const auto& part : next.parts) {
    if (is_screenshot(part.first) && !judge(os::name_of(file), next.data().view()).has_screenshot) {
      return fail(ErrorCode::Refused,
                  "{}: a folder cannot hold its part \"{}\", because only an XML save can have a "
                  "screenshot in a folder",
                  file, part.first);
    }
  }
  return {};
}

}  // namespace save
