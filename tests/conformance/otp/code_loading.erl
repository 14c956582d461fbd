%% Replacing a module while processes run it: old code, purging, funs, on_load, inlined calls and the path.
-module(code_loading).
-export([main/1]).

main(_) ->
    ok = file:make_dir("mods"),
    show("add_patha", {code:add_patha("mods"), code:add_patha("missing"), hd(code:get_path())}),
    versions(),
    same_source(),
    inlined(),
    on_load(),
    atomic(),
    show("missing", {code:ensure_loaded(nowhere), code:load_file(nowhere), code:which(nowhere), code:delete(nowhere)}),
    show("sticky", {code:is_sticky(lists), code:is_sticky(shop)}),
    show("folders", {filename:basename(code:priv_dir(stdlib)), code:lib_dir(nowhere),
                     filename:basename(code:where_is_file("kernel.app"))}),
    show("del_path", {code:del_path("mods"), code:del_path("mods"), code:load_file(shop)}).

versions() ->
    shop(1, "only() -> here."),
    show("before", {code:is_loaded(shop), code:module_status(shop)}),
    [Local, Remote] = Loops = [spawn(shop, loop, []) || _ <- [1, 2]],
    show("first", [ask(Pid, stay) || Pid <- Loops]),
    Fun = shop:closure(),
    shop(2, ""),
    show("load", {code:module_status(shop), code:load_file(shop), erlang:check_old_code(shop)}),
    show("calls", {shop:version(), Fun(), attempt(fun shop:only/0)}),
    show("loops", [ask(Local, stay), ask(Remote, move), ask(Remote, stay)]),
    show("old code", [check_process_code(Pid, shop) || Pid <- Loops]),
    show("soft purge", code:soft_purge(shop)),
    Monitor = monitor(process, Local),
    show("purge", {code:purge(shop), receive {'DOWN', Monitor, _, _, Why} -> Why end, is_process_alive(Remote)}),
    show("purged fun", element(1, attempt(Fun))),
    show("delete", {code:delete(shop), erlang:module_loaded(shop), ask(Remote, stay), code:purge(shop)}),
    show("loaded again", shop:version()).

same_source() ->
    Pid = spawn(shop, loop, []),
    2 = ask(Pid, stay),
    Fun = shop:closure(),
    {module, shop} = code:load_file(shop),
    show("the same source is a new version", {check_process_code(Pid, shop), ask(Pid, move), ask(Pid, stay),
                                              check_process_code(Pid, shop), code:soft_purge(shop), Fun()}).

inlined() ->
    Totals = [begin
                  shop(Version, ""),
                  code:purge(shop),
                  {module, shop} = code:load_file(shop),
                  [add_up(50000, 0) || _ <- lists:seq(1, 3), timer:sleep(5) =:= ok]
              end || Version <- lists:seq(3, 10)],
    show("hot callers follow", [lists:usort(Three) || Three <- Totals]).

add_up(0, Sum) -> Sum;
add_up(N, Sum) -> add_up(N - 1, Sum + shop:version()).

on_load() ->
    register(tester, self()),
    self() ! mine,
    starter(1, "receive mine -> stolen after 20 -> tester ! {ran, self()}, ok end"),
    Callers = [spawn(fun() -> tester ! {got, starter:version()} end) || _ <- [1, 2, 3]],
    show("on_load", {starter:version(), [receive {got, V} -> V end || _ <- Callers]}),
    show("once, elsewhere", {receive {ran, Pid} -> Pid =/= self() end, flush()}),
    starter(2, "refused"),
    show("failure keeps the current version", {code:load_file(starter), starter:version()}),
    code:purge(starter),
    true = code:delete(starter),
    code:purge(starter),
    show("failure at a call", {attempt(fun starter:version/0), code:ensure_loaded(starter)}).

atomic() ->
    code:purge(shop),
    shop(11, ""),
    show("atomic failure", {code:atomic_load([shop, nowhere]), shop:version()}),
    show("atomic", {code:atomic_load([shop]), shop:version(), code:atomic_load([shop])}).

shop(Version, More) ->
    build(shop, io_lib:format("version() -> ~b.~n"
                              "closure() -> Self = self(), fun() -> is_pid(Self) andalso version() end.~n"
                              "loop() -> receive {P, stay} -> P ! {version, version()}, loop();~n"
                              "                  {P, move} -> P ! {version, version()}, ?MODULE:loop() end.~n~s~n",
                              [Version, More])).

starter(Version, Body) ->
    build(starter, io_lib:format("-on_load(start/0).~nstart() -> ~s.~nversion() -> ~b.~n", [Body, Version])).

%% OTP needs a beam.
build(Module, Forms) ->
    File = lists:concat(["mods/", Module, ".erl"]),
    Head = io_lib:format("-module(~s).~n-compile([export_all, nowarn_export_all]).~n", [Module]),
    ok = file:write_file(File, [Head, Forms]),
    filename:extension(code:which(lists)) =:= ".beam" andalso ({ok, _} = compile:file(File, [{outdir, "mods"}])).

ask(Pid, Request) ->
    Pid ! {self(), Request},
    receive {version, Version} -> Version end.

flush() ->
    receive Message -> [Message | flush()] after 0 -> [] end.

attempt(Fun) ->
    try Fun() catch error:Reason -> Reason end.

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).
