%% Regular expressions.
-module(width_re).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Text = fun inputs:text/1,
    Words = compiled("^([a-m]+)(.*)g", [], fun inputs:words/1),
    [{"compile", fun inputs:words/1, ?EACH(W, element(1, re:compile(<<"^(", W/binary, ")+[0-9]*$">>))), ?SLOW},
     {"run uncompiled", fun inputs:words/1, ?EACH(W, re:run(W, "[a-f]+n")), ?SLOW},
     {"run without captures", Words, ?EACH(P, W, re:run(W, P, [{capture, none}])), ?SLOW},
     {"run with captures", Words, ?EACH(P, W, re:run(W, P, [{capture, all_but_first, binary}])), ?SLOW},
     {"run on strings", compiled("i(n)g", [], fun inputs:strings/1),
      ?EACH(P, S, re:run(S, P, [{capture, all, list}])), ?SLOW},
     {"search missing", compiled("[a-z]+[0-9]", [], Text), fun({P, B}) -> re:run(B, P) end, ?SLOW},
     {"global", compiled("\\w+", [], Text), fun({P, B}) -> re:run(B, P, [global]) end, ?SLOW},
     {"global unicode", compiled("\\w+", [unicode, ucp], fun inputs:mixed_text/1),
      fun({P, B}) -> re:run(B, P, [global]) end, ?SLOW},
     {"replace", Text, fun(B) -> re:replace(B, "in(g)", "\\1", [global, {return, binary}]) end, ?SLOW},
     {"split", Text, fun(B) -> re:split(B, "\\s+") end, ?SLOW}].

compiled(Source, Options, Make) ->
    fun(Size) ->
        {ok, Pattern} = re:compile(Source, Options),
        {Pattern, Make(Size)}
    end.
