%% The runtime's own builtins. These definitions only give their types: a builtin wins over its stub.
-module(clause_system).
-export([command_line/0, write/2, terminal_size/1, line_size/1]).
-export([await_service/1, is_service_started/1, announce_service/1, thaw/1, disown_main/0]).
-export([peek_message/0, skip_message/0, take_message/0, wait_for_message/1]).

%% FILE, then the program's arguments.
-spec command_line() -> [string(), ...].
command_line() ->
    erlang:nif_error(undefined).

%% {Columns, Rows}, if the descriptor is a terminal.
-spec terminal_size(0..2) -> {non_neg_integer(), non_neg_integer()} | false.
terminal_size(_Descriptor) ->
    erlang:nif_error(undefined).

%% The bytes of the first line, with its line feed; 0 if there is none.
-spec line_size(binary()) -> non_neg_integer().
line_size(_Bytes) ->
    erlang:nif_error(undefined).

-spec write(1 | 2, binary()) -> ok | {error, file:posix()}.
write(_Descriptor, _Bytes) ->
    erlang:nif_error(undefined).

%% Returns once the service runs, and has it started if need be.
-spec await_service(clause_boot:service()) -> ok.
await_service(_Service) ->
    erlang:nif_error(undefined).

-spec is_service_started(clause_boot:service()) -> boolean().
is_service_started(_Service) ->
    erlang:nif_error(undefined).

%% Lets those go on who wait for the service.
-spec announce_service(clause_boot:service()) -> ok.
announce_service(_Service) ->
    erlang:nif_error(undefined).

%% Lets a process run although the program is ending.
-spec thaw(pid()) -> ok.
thaw(_Pid) ->
    erlang:nif_error(undefined).

%% From now on the program outlives its main process. False if the caller is a host's invocation.
-spec disown_main() -> boolean().
disown_main() ->
    erlang:nif_error(undefined).

%% The first message that this receive has not skipped, if there is one.
-spec peek_message() -> [term()].
peek_message() ->
    erlang:nif_error(undefined).

-spec skip_message() -> [].
skip_message() ->
    erlang:nif_error(undefined).

-spec take_message() -> [].
take_message() ->
    erlang:nif_error(undefined).

%% False once the time is up.
-spec wait_for_message(timeout()) -> boolean().
wait_for_message(_Timeout) ->
    erlang:nif_error(undefined).
