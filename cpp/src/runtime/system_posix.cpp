#ifndef _WIN32

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "runtime/limits.hpp"
#include "runtime/system.hpp"

namespace varsort::internal {

double free_bytes() {
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  double bytes = page * static_cast<double>(sysconf(_SC_PHYS_PAGES));
  if (const auto kilobytes = kernel_figure("/proc/meminfo", "MemAvailable:")) {
    bytes = 1024 * (*kilobytes + kernel_figure("/proc/meminfo", "SwapFree:").value_or(0));
  }
  bytes = std::min(bytes, cgroup_free_bytes());
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const double mapped = page * kernel_figure("/proc/self/statm").value_or(0);
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur) - mapped);
  }
  return std::max(bytes, 0.0);
}

int allowed_processors() {
#ifdef __linux__
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) == 0) return CPU_COUNT(&usable);
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void lead_process_group(std::intptr_t lifeline) {
  setsid();
  std::thread([lifeline, leader = getpid()] {
    char byte = 0;
    while (read(static_cast<int>(lifeline), &byte, 1) < 0 && errno == EINTR) {
    }
    killpg(leader, SIGKILL);
  }).detach();
}

bool signal_process_group(int leader, GroupSignal signal) {
  switch (signal) {
    case GroupSignal::terminate:
      return killpg(leader, SIGTERM) == 0;
    case GroupSignal::kill:
      return killpg(leader, SIGKILL) == 0;
    case GroupSignal::none:
      break;
  }
  return killpg(leader, 0) == 0;
}

}  // namespace varsort::internal

#endif
