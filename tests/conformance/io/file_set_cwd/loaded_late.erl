-module(loaded_late).
-export([answer/0]).

-include("loaded_late.hrl").

answer() -> ?ANSWER.
