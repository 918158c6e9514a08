#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <algorithm>
#include <thread>

#include "runtime/system.hpp"

namespace varsort::internal {

// Windows grants memory only as far as its page file backs it.
double free_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullAvailPageFile);
}

int allowed_processors() {
  DWORD_PTR ours = 0, all = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) && ours != 0)
    return __builtin_popcountll(ours);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

// std::getenv would miss what was set through another C runtime, such as Python's.
std::string environment_variable(const char* name) {
  std::string value(GetEnvironmentVariableA(name, nullptr, 0), '\0');
  if (!value.empty())
    value.resize(GetEnvironmentVariableA(name, value.data(), static_cast<DWORD>(value.size())));
  return value;
}

void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

void lead_process_group(std::intptr_t lifeline) {
  SetConsoleCtrlHandler(nullptr, TRUE);
  // Only this process holds the job, so its end closes the job and kills the others.
  const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, GetCurrentProcess());
  std::thread([pipe = reinterpret_cast<HANDLE>(lifeline)] {
    while (PeekNamedPipe(pipe, nullptr, 0, nullptr, nullptr, nullptr)) Sleep(100);
    TerminateProcess(GetCurrentProcess(), 1);
  }).detach();
}

bool signal_process_group(int /*leader*/, GroupSignal /*signal*/) { return false; }

}  // namespace varsort::internal

#endif
