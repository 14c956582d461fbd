#include "rt/base/check.h"
#include "rt/base/thread.h"

namespace clause {
namespace {

constexpr std::size_t kStackBytes = std::size_t{256} << 20;

void* run(void* body) {
  (*static_cast<std::function<void()>*>(body))();
  return nullptr;
}

}  // namespace

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  if (pthread_create(&handle_, &attributes, run, &body_) != 0) runtime_failure("cannot start a thread");
  pthread_attr_destroy(&attributes);
}

Thread::~Thread() { pthread_join(handle_, nullptr); }

}  // namespace clause
