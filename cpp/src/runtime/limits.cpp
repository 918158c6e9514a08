#include "runtime/limits.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "runtime/system.hpp"
#include "varsort/context.hpp"

namespace varsort {
namespace internal {
namespace {

std::ifstream open_kernel_file(const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

// The folders of this process's groups for a controller, and of all their ancestors.
std::vector<std::string> cgroup_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream file(root + "/proc/self/cgroup");
  // A line is number:controllers:path. Version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(file, number, ':') &&
                                              std::getline(file, controllers, ':') &&
                                              std::getline(file, path);) {
    const bool is_listed =
        ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!controllers.empty() && !is_listed) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (is_listed ? controller : "");
    path += '/';
    for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
      folders.push_back(mount + path.substr(0, end + 1));
  }
  return folders;
}

}  // namespace

std::optional<double> kernel_figure(const std::string& path, const std::string& key) {
  std::ifstream file = open_kernel_file(path);
  for (std::string word; word != key && file >> word;) {
  }
  double value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

double cgroup_free_bytes(const std::string& root) {
  double bytes = HUGE_VAL;
  for (const std::string& folder : cgroup_folders(root, "memory")) {
    for (const auto& [limit, used] :
         {std::pair("memory.max", "anon"), std::pair("memory.limit_in_bytes", "total_rss")}) {
      if (const auto cap = kernel_figure(folder + limit))
        bytes = std::min(bytes, *cap - kernel_figure(folder + "memory.stat", used).value_or(0));
    }
  }
  return bytes;
}

double cgroup_processors(const std::string& root) {
  double count = HUGE_VAL;
  for (const std::string& folder : cgroup_folders(root, "cpu")) {
    // Without a limit, the quota is "max" in version 2, and -1 in version 1.
    double quota = 0, period = 0;
    if (!(open_kernel_file(folder + "cpu.max") >> quota >> period)) {
      quota = kernel_figure(folder + "cpu.cfs_quota_us").value_or(0);
      period = kernel_figure(folder + "cpu.cfs_period_us").value_or(0);
    }
    if (quota > 0 && period > 0) count = std::min(count, std::ceil(quota / period));
  }
  return count;
}

}  // namespace internal

int usable_processors() {
  // Reading it costs more than starting a thread, so it is read once.
  static const double kQuota = internal::cgroup_processors();
  return static_cast<int>(std::min<double>(internal::allowed_processors(), kQuota));
}

int default_thread_count() {
  const std::string setting = internal::environment_variable("OMP_NUM_THREADS");
  const long count = std::strtol(setting.c_str(), nullptr, 10);
  return count > 0 ? static_cast<int>(std::min<long>(count, INT_MAX)) : usable_processors();
}

}  // namespace varsort
