// All that the core asks of the operating system. system_posix.cpp and system_windows.cpp answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace varsort::internal {

// The memory that this process could still get, within any limits that it runs under.
double free_bytes();
// The processors that this process may run on.
int allowed_processors();
// Empty if it is not set.
std::string environment_variable(const char* name);
// A hint, which most systems ignore.
void prefer_huge_pages(void* memory, std::size_t bytes);

// For the workers of a sweep. This process and all that it starts become a group, which Ctrl-C does
// not reach, and which is killed once the other end of the pipe `lifeline` closes. That is a file
// descriptor, or a handle on Windows.
void lead_process_group(std::intptr_t lifeline);

enum class GroupSignal : std::uint8_t { none, terminate, kill };
// Returns whether the group still has members. On Windows they die with their leader, so this does
// nothing there.
bool signal_process_group(int leader, GroupSignal signal);

}  // namespace varsort::internal
