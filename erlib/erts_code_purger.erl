%% Purging old code. It happens in the caller, since there is no purger process.
-module(erts_code_purger).
-export([purge/1, soft_purge/1]).

%% Whether there was old code, and whether a process had to be killed.
-spec purge(module()) -> {boolean(), boolean()}.
purge(Module) when is_atom(Module) ->
    HadOldCode = erlang:check_old_code(Module),
    HasKilled = HadOldCode andalso kill_lingering(Module),
    ok = clause_code:forget_old_code(Module),
    {HadOldCode, HasKilled}.

-spec soft_purge(module()) -> boolean().
soft_purge(Module) when is_atom(Module) ->
    lingering(Module) =:= [] andalso clause_code:forget_old_code(Module) =:= ok.

%% Until there is none, since one may start another before it is killed. The caller may be among them.
-spec kill_lingering(module()) -> boolean().
kill_lingering(Module) ->
    Lingering = lingering(Module),
    case Lingering -- [self()] of
        [] when Lingering =:= [] ->
            false;
        [] ->
            ok = clause_code:forget_old_code(Module),
            exit(self(), kill);
        Others ->
            lists:foreach(fun(Pid) -> exit(Pid, kill) end, Others),
            _ = kill_lingering(Module),
            true
    end.

-spec lingering(module()) -> [pid()].
lingering(Module) ->
    [Pid || erlang:check_old_code(Module), Pid <- processes(), clause_code:runs_old_code(Pid, Module) =:= true].
