#include "support/stack.hpp"

#include <exception>
#include <new>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <pthread.h>
#endif

// std::thread cannot set a stack size.
namespace spvlower {
namespace {

struct StackTask {
  FunctionRef<void()> body;
  std::exception_ptr exception;

  void run() noexcept {
    try {
      body();
    } catch (...) {
      exception = std::current_exception();
    }
  }
};

#ifdef _WIN32

bool run_thread(size_t stack_size, StackTask& task) {
  const LPTHREAD_START_ROUTINE start = [](void* argument) -> DWORD {
    static_cast<StackTask*>(argument)->run();
    return 0;
  };
  HANDLE thread =
      CreateThread(nullptr, stack_size, start, &task, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) return false;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return true;
}

#else

bool run_thread(size_t stack_size, StackTask& task) {
  const auto start = [](void* argument) -> void* {
    static_cast<StackTask*>(argument)->run();
    return nullptr;
  };
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_t thread{};
  const bool is_started = pthread_attr_setstacksize(&attributes, stack_size) == 0 &&
                          pthread_create(&thread, &attributes, start, &task) == 0;
  pthread_attr_destroy(&attributes);
  if (is_started) pthread_join(thread, nullptr);
  return is_started;
}

#endif

}  // namespace

void run_with_stack_size(size_t stack_size, FunctionRef<void()> body) {
  StackTask task{body, nullptr};
  if (!run_thread(stack_size, task)) throw std::bad_alloc();
  if (task.exception) std::rethrow_exception(task.exception);
}

}  // namespace spvlower
