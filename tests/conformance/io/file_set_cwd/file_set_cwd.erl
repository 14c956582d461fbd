%% Modules and their headers are still found after the program has left its folder.
-module(file_set_cwd).
-export([main/1]).

main(_) ->
    {ok, Start} = file:get_cwd(),
    ok = file:make_dir("inner"),
    ok = file:set_cwd("inner"),
    io:format("~p ~p~n", [file:get_cwd() =:= {ok, Start ++ "/inner"}, loaded_late:answer()]).
