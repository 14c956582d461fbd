// Runtimes, modules, invocations and programs through clause.h.
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "tests/host/host.h"

namespace {

using testing::internal::CaptureStderr;
using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStderr;
using testing::internal::GetCapturedStdout;

CLAUSE_Status status_of_creating(const CLAUSE_Options& options) {
  CLAUSE_Runtime* runtime = nullptr;
  const CLAUSE_Status status = CLAUSE_create_runtime_v1(&options, &runtime);
  EXPECT_EQ(runtime != nullptr, status == CLAUSE_OK);
  CLAUSE_destroy_runtime_v1(runtime);
  return status;
}

TEST(HostRuntime, BadOptionsAreRefused) {
  constexpr size_t kSize = sizeof(CLAUSE_Options);
  const char* const missing[] = {"no such folder", nullptr};
  EXPECT_EQ(status_of_creating({}), CLAUSE_BAD_ARGUMENT);
  EXPECT_EQ(status_of_creating({.size = kSize, .schedulers = 1025}), CLAUSE_BAD_ARGUMENT);
  EXPECT_EQ(status_of_creating({.size = kSize, .max_processes = 15}), CLAUSE_BAD_ARGUMENT);
  EXPECT_EQ(status_of_creating({.size = kSize, .library = missing[0]}), CLAUSE_NO_LIBRARY);
  EXPECT_EQ(status_of_creating({.size = kSize, .module_folders = missing}), CLAUSE_NOT_FOUND);

  struct {
    CLAUSE_Options options{.size = kSize + sizeof(size_t)};
    size_t later_option = 0;
  } newer;
  EXPECT_EQ(status_of_creating(newer.options), CLAUSE_OK);
  newer.later_option = 1;
  EXPECT_EQ(status_of_creating(newer.options), CLAUSE_BAD_ARGUMENT);
}

TEST(HostRuntime, NullIsRefused) {
  const Host host("main(_) -> ok.");
  const char* const arguments[] = {nullptr};
  int exit_status = 0;
  for (const CLAUSE_Status status : {
           CLAUSE_create_runtime_v1(nullptr, nullptr),
           CLAUSE_load_file_v1(nullptr, "m.erl", nullptr, nullptr),
           CLAUSE_load_file_v1(host.runtime, nullptr, nullptr, nullptr),
           CLAUSE_load_text_v1(host.runtime, "m.erl", nullptr, 1, nullptr, nullptr),
           CLAUSE_main_v1(nullptr, "m", nullptr, 0, &exit_status),
           CLAUSE_main_v1(host.runtime, "m", arguments, 1, &exit_status),
           CLAUSE_main_v1(host.runtime, "m", nullptr, 0, nullptr),
           CLAUSE_invoke_v1(nullptr, "m", "main", nullptr, 0, nullptr),
           CLAUSE_invoke_v1(host.arena, "m", nullptr, nullptr, 0, nullptr),
           CLAUSE_invoke_v1(host.arena, "m", "main", nullptr, 1, nullptr),
           CLAUSE_get_int64_v1(host.arena, host.integer(1), nullptr),
       }) {
    EXPECT_EQ(status, CLAUSE_BAD_ARGUMENT);
  }
  EXPECT_EQ(CLAUSE_create_arena_v1(nullptr), nullptr);
}

TEST(HostRuntime, OptionsTakeEffect) {
  const std::filesystem::path folder = testing::TempDir() + "clause-host-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "other.erl") << "-module(other). -export([f/0]). f() -> found.";
  std::ofstream(folder / "size.hrl") << "-define(SIZE, 3).";
  const char* const folders[] = {folder.c_str(), nullptr};
  const char* const defines[] = {"NAME=given", nullptr};
  Host host(R"(-include("size.hrl").
               f() -> {other:f(), ?SIZE, ?NAME, erlang:system_info(schedulers), erlang:system_info(process_limit)}.)",
            {.schedulers = 5,
             .max_processes = 64,
             .module_folders = folders,
             .include_folders = folders,
             .defines = defines});
  EXPECT_EQ(host.print(host.call("f")), "{found,3,given,5,64}");
  std::filesystem::remove_all(folder);
}

TEST(HostRuntimeDeathTest, PassingTheHeapLimitIsARuntimeFailure) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(Host("grow(L) -> grow([L | L]).  f() -> grow([]).", {.max_heap_bytes = 1 << 20}).invoke("f"),
              testing::ExitedWithCode(70), "max-heap.*m:grow/1");
}

TEST(HostModules, DiagnosticsReachTheHost) {
  const auto note = [](void* context, const CLAUSE_Diagnostic* diagnostic) {
    EXPECT_TRUE(std::string(diagnostic->report).contains(diagnostic->message));
    *static_cast<std::string*>(context) += std::string(diagnostic->is_error ? "error " : "warning ") +
                                           diagnostic->file + ":" + std::to_string(diagnostic->line) + ":" +
                                           std::to_string(diagnostic->column) + ";";
  };
  Host host;
  std::string seen;
  const std::string head = "-module(m). -export([f/0]).\n";
  CaptureStderr();
  EXPECT_EQ(host.load("m.erl", head + "f() -> X.", note, &seen), CLAUSE_COMPILE_ERROR);
  EXPECT_EQ(CLAUSE_load_file_v1(host.runtime, "absent.erl", note, &seen), CLAUSE_COMPILE_ERROR);
  EXPECT_EQ(host.load("m.erl", head + "f() -> X = 1.", note, &seen), CLAUSE_OK);
  EXPECT_EQ(GetCapturedStderr(), "");
  EXPECT_EQ(seen, "error m.erl:2:8;error absent.erl:0:0;warning m.erl:2:8;");

  EXPECT_EQ(host.load("m.erl", head + "f() -> 2."), CLAUSE_ALREADY_LOADED);
  EXPECT_EQ(host.print(host.call("f")), "1");
}

TEST(HostInvoke, AnExceptionComesBackWithItsTerms) {
  Host host("fail(Class) -> erlang:Class({bad, 1}), ok.");
  for (const char* kind : {"error", "exit", "throw"}) {
    EXPECT_EQ(host.invoke("fail", {host.atom(kind)}), CLAUSE_RAISED);
    EXPECT_EQ(host.print(host.outcome.exception_class), kind);
    EXPECT_EQ(host.print(host.outcome.value), "{bad,1}");
    EXPECT_EQ(host.print(CLAUSE_head_v1(host.arena, host.outcome.stack_trace)),
              R"({m,fail,1,[{file,"m.erl"},{line,2}]})");
  }
  EXPECT_EQ(host.invoke("absent"), CLAUSE_RAISED);
  EXPECT_EQ(host.print(host.outcome.value), "undef");
}

TEST(HostInvoke, ExitSignalsAndHaltLeaveTheRuntimeUsable) {
  Host host(R"(die() -> catch exit(self(), kill).
               stop() -> register(kept, spawn(fun() -> ok end)), halt(3).
               kept() -> io:format(""), whereis(kept).)");
  EXPECT_EQ(host.invoke("die"), CLAUSE_EXITED);
  EXPECT_EQ(host.print(host.outcome.value), "killed");
  EXPECT_EQ(host.invoke("stop"), CLAUSE_HALTED);
  EXPECT_EQ(host.print(host.outcome.value), "3");
  EXPECT_EQ(host.print(host.call("kept")), "undefined");
}

TEST(HostInvoke, IsBusyOnlyWhereItWouldWait) {
  Host host(R"(wait(Time) -> io:format(""), receive _ -> message after Time -> timeout end.
               own_mail() -> self() ! hello, wait(infinity).
               ask() -> Self = self(), register(child, spawn_link(fun() -> Self ! hello end)), wait(infinity).
               child() -> whereis(child).)",
            {.schedulers = 4});
  EXPECT_EQ(host.invoke("wait", {host.atom("infinity")}), CLAUSE_BUSY);
  EXPECT_EQ(host.invoke("wait", {host.integer(60'000)}), CLAUSE_BUSY);
  EXPECT_EQ(host.print(host.call("wait", {host.integer(0)})), "timeout");
  EXPECT_EQ(host.print(host.call("own_mail")), "message");
  EXPECT_EQ(host.invoke("ask"), CLAUSE_BUSY);
  EXPECT_EQ(host.print(host.call("child")), "undefined");
}

TEST(HostInvoke, WritesThroughTheIoServers) {
  Host host(R"(greet() -> io:format("~ts ~p~n", [[8364], {1}]), io:put_chars(standard_error, "aside").
               latin1() -> io:setopts([{encoding, latin1}]).
               kill() -> exit(group_leader(), kill), whereis(user).
               main(_) -> greet().)");
  CaptureStdout();
  CaptureStderr();
  host.call("greet");
  host.call("latin1");
  host.call("greet");
  EXPECT_EQ(host.run(), 0);
  host.call("greet");
  EXPECT_EQ(GetCapturedStdout(), "€ {1}\n\\x{20AC} {1}\n\\x{20AC} {1}\n€ {1}\n");
  EXPECT_EQ(GetCapturedStderr(), "asideasideasideaside");

  EXPECT_EQ(host.print(host.call("kill")), "undefined");
  EXPECT_EQ(host.invoke("greet"), CLAUSE_RAISED);
}

TEST(HostInvoke, NeedsLittleOfTheHostsStack) {
  const auto work = [](void* /*unused*/) -> void* {
    Host host("depth(0) -> 0; depth(N) -> 1 + depth(N - 1).  nested() -> " + std::string(500, '[') +
              std::string(500, ']') + ".");
    EXPECT_EQ(host.print(host.call("depth", {host.integer(1'000'000)})), "1000000");
    EXPECT_EQ(host.print(host.call("nested")).size(), 1000);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{128} << 10);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, work, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(HostMain, GivesTheExitStatusEachTime) {
  const Host host(R"(main([]) -> register(name, self()), spawn(fun Spin() -> Spin() end), timer:sleep(1);
                     main(["halt", N]) -> spawn(fun() -> halt(list_to_integer(N)) end), main([]), timer:sleep(infinity);
                     main(["crash"]) -> error(broken).)",
                  {.schedulers = 3});
  EXPECT_EQ(host.run(), 0);
  EXPECT_EQ(host.run({"halt", "42"}), 42);
  CaptureStderr();
  EXPECT_EQ(host.run({"crash"}), 127);
  EXPECT_TRUE(GetCapturedStderr().contains("broken"));
  EXPECT_EQ(host.run(), 0);

  int exit_status = 0;
  EXPECT_EQ(CLAUSE_main_v1(host.runtime, "absent", nullptr, 0, &exit_status), CLAUSE_NOT_FOUND);
  EXPECT_EQ(CLAUSE_main_v1(host.runtime, "queue", nullptr, 0, &exit_status), CLAUSE_NOT_FOUND);
}

TEST(HostMain, StartsTheKernelAfreshEachTime) {
  Host host(R"(main(_) -> true = logger:allow(notice, m),
                          ok = logger:set_module_level(m, none),
                          ok = logger:remove_handler(default),
                          undefined = setting(),
                          ok = application:load({application, shop, [{env, [{size, 7}]}]}),
                          yes = global:register_name(name, self()),
                          {ok, _} = timer:apply_after(1, init, stop, [element(2, setting())]),
                          timer:sleep(infinity).
               setting() -> application:get_env(shop, size).)");
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(host.print(host.call("setting")), "undefined");
    EXPECT_EQ(host.run(), 7);
  }
}

TEST(HostMain, RunsWhatAnInvocationSpawned) {
  Host host(R"(start() -> register(echo, spawn(fun() -> receive {From, N} -> From ! N end end)).
               main(_) -> echo ! {self(), 9}, receive N -> halt(N) end.)");
  host.call("start");
  EXPECT_EQ(host.run(), 9);
}

std::string counting_module(int step) {
  return "step() -> " + std::to_string(step) + R"(.
    main(_) -> true = register(counter, self()), Self = self(),
               [spawn(fun() -> Self ! step() end) || _ <- lists:seq(1, 2000)],
               halt(lists:sum([receive N -> N end || _ <- lists:seq(1, 2000)]) div 2000).)";
}

TEST(HostRuntime, TwoLiveSideBySide) {
  const auto work = [](int step) {
    Host host(counting_module(step), {.schedulers = 2});
    for (int round = 0; round < 10; ++round) {
      EXPECT_EQ(host.run(), step);
      EXPECT_EQ(host.print(host.call("step")), std::to_string(step));
    }
  };
  const std::jthread first(work, 1);
  const std::jthread second(work, 2);
}

TEST(HostRuntime, ThreadsTakeTurnsWithOne) {
  const Host host("double(N) -> 2 * N.");
  const auto work = [&](int64_t first) {
    CLAUSE_Arena* const arena = CLAUSE_create_arena_v1(host.runtime);
    for (int64_t i = first; i < first + 1000; ++i) {
      const CLAUSE_Term argument = CLAUSE_make_int64_v1(arena, i);
      CLAUSE_Outcome outcome{};
      int64_t doubled = 0;
      CLAUSE_invoke_v1(arena, "m", "double", &argument, 1, &outcome);
      CLAUSE_get_int64_v1(arena, outcome.value, &doubled);
      EXPECT_EQ(doubled, 2 * i);
    }
    CLAUSE_destroy_arena_v1(arena);
  };
  const std::jthread first(work, 1);
  const std::jthread second(work, 1'000'000);
}

TEST(HostRuntime, DestroyingOneFreesItsMemory) {
  const auto live_through_one = [] {
    Host host(counting_module(1) + " leave() -> B = binary:copy(<<0>>, 1 bsl 20), spawn(fun() -> B end).");
    host.run();
    host.call("leave");
  };
  const auto bytes_in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  live_through_one();
  const size_t before = bytes_in_use();
  if (before == 0) GTEST_SKIP() << "a sanitizer has replaced malloc";
  for (int i = 0; i < 4; ++i) live_through_one();
  EXPECT_LT(bytes_in_use(), before + (size_t{256} << 10));
}

// A signal that the host's thread blocks would go to any of the runtime's threads that did not.
TEST(HostRuntime, LeavesSignalsToTheHost) {
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int number = 1; number < SIGSYS; ++number) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  const Host host(counting_module(1), {.schedulers = 2});
  host.run();
  EXPECT_EQ(handlers(), before);

  sigset_t own;
  sigset_t usual;
  sigemptyset(&own);
  sigaddset(&own, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &own, &usual);
  EXPECT_FALSE(sigismember(&usual, SIGINT));
  kill(getpid(), SIGUSR1);
  EXPECT_EQ(sigwaitinfo(&own, nullptr), SIGUSR1);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

}  // namespace
