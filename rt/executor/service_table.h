// The parts of OTP's kernel that start at their first use, and what counts as a use. erlib/clause_boot.erl
// has how each is started.
//
// A use is a look-up of one of the service's names, or a call of a library function that reads its tables
// or asks its server. So what needs no server starts none: an event below the log level, for one.
#pragma once

#include "rt/code/function.h"
#include "rt/term/atom.h"

namespace clause {

inline constexpr Term kServices[] = {"logger"_atom, "application"_atom, "kernel"_atom,
                                     "global"_atom, "rpc"_atom,         "init"_atom};

struct ServiceName {
  Term name;
  Term service;
};

inline constexpr ServiceName kServiceNames[] = {
    {"logger"_atom, "logger"_atom},
    {"logger_sup"_atom, "logger"_atom},
    {"logger_proxy"_atom, "logger"_atom},
    {"logger_handler_watcher"_atom, "logger"_atom},
    {"logger_std_h_default"_atom, "logger"_atom},
    {"application_controller"_atom, "application"_atom},
    {"kernel_sup"_atom, "kernel"_atom},
    {"kernel_safe_sup"_atom, "kernel"_atom},
    {"global_name_server"_atom, "global"_atom},
    {"rex"_atom, "rpc"_atom},
    {"init"_atom, "init"_atom},
};

// The compiler puts a call of clause_system:await_service/1 before the body of each.
struct ServiceFunction {
  Mfa function;
  Term service;
};

inline constexpr ServiceFunction kServiceFunctions[] = {
    {{"logger"_atom, "tid"_atom, 0}, "logger"_atom},
    {{"logger_config"_atom, "get"_atom, 1}, "logger"_atom},
    {{"logger_config"_atom, "get"_atom, 2}, "logger"_atom},
    {{"logger_server"_atom, "call"_atom, 1}, "logger"_atom},
    {{"application_controller"_atom, "call"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "call"_atom, 2}, "application"_atom},
    {{"application_controller"_atom, "get_all_env"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_all_key"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_application"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_application_module"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_key"_atom, 2}, "application"_atom},
    {{"application_controller"_atom, "get_master"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_pid_all_env"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_pid_all_key"_atom, 1}, "application"_atom},
    {{"application_controller"_atom, "get_pid_key"_atom, 2}, "application"_atom},
    {{"application_controller"_atom, "loaded_applications"_atom, 0}, "application"_atom},
    {{"application_controller"_atom, "start_type"_atom, 1}, "application"_atom},
};

}  // namespace clause
