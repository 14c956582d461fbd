%% oracle: none
%% exit: 127
%% stderr: exception error: odd\n  in crash_explainer_fails:main/1
-module(crash_explainer_fails).
-export([main/1, format_error/2]).

main(_) ->
    erlang:error(odd, none, [{error_info, #{}}]).

format_error(_, _) ->
    exit(no_explanation).
