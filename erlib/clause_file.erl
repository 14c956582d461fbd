%% What OTP's file server would do, done by the caller. It replaces file:call/2: see jit/lower/replacements.h.
-module(clause_file).
-export([call/2]).

-spec call(atom(), [term()]) -> term().
call(open, [Name, Modes]) ->
    file_io_server:start(self(), Name, Modes);
call(copy, [From, FromModes, To, ToModes, Length]) ->
    with_file(From, [read | FromModes], fun(Source) ->
        with_file(To, [write | ToModes], fun(Target) -> prim_file:copy(Source, Target, Length) end)
    end);
call(Operation, Arguments) ->
    apply(prim_file, Operation, Arguments).

-spec with_file(file:name_all(), [term()], fun((file:fd()) -> Result)) -> Result | {error, term()}.
with_file(Name, Modes, Use) ->
    maybe
        {ok, File} ?= prim_file:open(Name, Modes),
        Result = Use(File),
        case {Result, prim_file:close(File)} of
            {{ok, _}, {error, _} = Error} -> Error;
            _ -> Result
        end
    end.
