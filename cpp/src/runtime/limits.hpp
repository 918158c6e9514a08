// What the system lets this process use. On Linux that includes the limits of its control group and
// of every group above it, in either version, as containers and SLURM set them.
#pragma once

#include <string>

namespace varsort::internal {

double free_bytes();

// These two are infinite where there is no limit. `root` stands before each of the kernel's paths.
double cgroup_free_bytes(const std::string& root = "");
double cgroup_processors(const std::string& root = "");

}  // namespace varsort::internal
