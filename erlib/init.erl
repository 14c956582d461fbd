%% The command line and stopping. Clause has no boot script, and a program's arguments hold no flags.
-module(init).
-export([get_argument/1, get_arguments/0, get_plain_arguments/0, get_status/0, script_id/0, stop/0, stop/1,
         wait_until_started/0, notify_when_started/1, objfile_extension/0, archive_extension/0,
         code_path_choice/0, '$handle_undefined_function'/2]).

-spec get_argument(atom()) -> {ok, [[string()]]} | error.
get_argument(root) -> {ok, [[clause_code:root_folder()]]};
get_argument(progname) -> {ok, [["clause-jit"]]};
get_argument(home) ->
    case os:getenv("HOME") of
        false -> error;
        Home -> {ok, [[Home]]}
    end;
get_argument(noshell) -> {ok, [[]]};
get_argument(_) -> error.

-spec get_arguments() -> [{atom(), [string()]}].
get_arguments() ->
    [{Flag, Values} || Flag <- [root, progname, home, noshell], {ok, [Values]} <- [get_argument(Flag)]].

-spec get_plain_arguments() -> [string(), ...].
get_plain_arguments() ->
    clause_system:command_line().

%% As in an escript, whose main/1 is the last step of the start.
-spec get_status() -> {starting, started}.
get_status() -> {starting, started}.

-spec wait_until_started() -> ok.
wait_until_started() -> ok.

-spec notify_when_started(pid()) -> started.
notify_when_started(_Pid) -> started.

-spec script_id() -> {string(), string()}.
script_id() -> {"Erlang/OTP", erlang:system_info(otp_release)}.

-spec objfile_extension() -> string().
objfile_extension() -> ".beam".

-spec archive_extension() -> string().
archive_extension() -> ".ez".

-spec code_path_choice() -> strict.
code_path_choice() -> strict.

-spec stop() -> ok.
stop() ->
    stop(0).

%% It returns, since the caller may belong to an application that has to be stopped. The program ends when
%% they all have, even if main/1 returns first.
-spec stop(non_neg_integer() | string()) -> ok.
stop(Status) ->
    is_status(Status) orelse error(badarg, [Status]),
    clause_system:disown_main() orelse halt(Status),
    init ! {stop, Status},
    ok.

-spec is_status(term()) -> boolean().
is_status(Status) when is_integer(Status) -> Status >= 0;
is_status(Status) -> io_lib:latin1_char_list(Status).

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
