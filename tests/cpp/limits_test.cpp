// Control groups, on a made-up copy of the kernel's files.
#include "runtime/limits.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>

using namespace varsort::internal;

namespace {

// The free bytes and the processors, given each file's path and text.
std::pair<double, double> limits_with(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = std::filesystem::temp_directory_path() /
                                     ("varsort-" + std::to_string(std::random_device()()));
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  }
  const std::pair limits(cgroup_free_bytes(root.string()), cgroup_processors(root.string()));
  std::filesystem::remove_all(root);
  return limits;
}

}  // namespace

TEST_CASE("the tightest limit of nested groups counts") {
  const auto [bytes, processors] = limits_with({
      {"proc/self/cgroup", "0::/slurm/job/step"},
      {"sys/fs/cgroup/slurm/memory.max", "9000"},
      {"sys/fs/cgroup/slurm/cpu.max", "250000 100000"},
      {"sys/fs/cgroup/slurm/job/memory.max", "5000"},
      {"sys/fs/cgroup/slurm/job/memory.stat", "file 7\nanon 1000"},
      {"sys/fs/cgroup/slurm/job/step/memory.max", "max"},
      {"sys/fs/cgroup/slurm/job/step/cpu.max", "max 100000"},
      {"sys/fs/cgroup/slurm/other/memory.max", "1"},
  });
  CHECK(bytes == 4000);
  CHECK(processors == 3);
}

TEST_CASE("version 1 has a tree for each controller, whose top a container sees as its own") {
  const auto [bytes, processors] = limits_with({
      {"proc/self/cgroup", "5:cpuset:/\n4:memory:/job\n3:cpu,cpuacct:/docker/hidden"},
      {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000"},
      {"sys/fs/cgroup/memory/job/memory.stat", "rss 5\ntotal_rss 500"},
      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
      {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"},
  });
  CHECK(bytes == 4500);
  CHECK(processors == 1);
}

TEST_CASE("without a limit, groups allow anything") {
  const auto [bytes, processors] = limits_with({{"proc/self/cgroup", "1:cpu:/\n0::/"},
                                                {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                                                {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  CHECK(std::isinf(bytes));
  CHECK(std::isinf(processors));
}
