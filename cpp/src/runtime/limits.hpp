// The limits of a process's control group and of every group above it, in either version, as
// containers and SLURM set them. Other systems than Linux lack these files, and so have none.
#pragma once

#include <optional>
#include <string>

namespace varsort::internal {

// The number after `key` in a kernel file, or its first number if there is no key.
std::optional<double> kernel_figure(const std::string& path, const std::string& key = "");

// These two are infinite where there is no limit. `root` stands before each of the kernel's paths.
double cgroup_free_bytes(const std::string& root = "");
double cgroup_processors(const std::string& root = "");

}  // namespace varsort::internal
