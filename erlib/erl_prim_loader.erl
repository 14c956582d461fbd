%% How the library reads files before a file server runs. Clause has no archives, so these are plain files.
-module(erl_prim_loader).
-export([read_file/1, get_file/1, list_dir/1, read_file_info/1, read_link_info/1, get_cwd/0, get_path/0,
         '$handle_undefined_function'/2]).

-spec read_file(file:name()) -> {ok, binary()} | error.
read_file(Name) -> without_reason(file:read_file(Name)).

-spec get_file(file:name()) -> {ok, binary(), file:filename()} | error.
get_file(Name) ->
    maybe
        {ok, Bytes} ?= read_file(Name),
        {ok, Bytes, filename:flatten(Name)}
    end.

-spec list_dir(file:name()) -> {ok, [file:filename()]} | error.
list_dir(Name) -> without_reason(file:list_dir(Name)).

-spec read_file_info(file:name()) -> {ok, file:file_info()} | error.
read_file_info(Name) -> without_reason(file:read_file_info(Name)).

-spec read_link_info(file:name()) -> {ok, file:file_info()} | error.
read_link_info(Name) -> without_reason(file:read_link_info(Name)).

-spec get_cwd() -> {ok, file:filename()} | error.
get_cwd() -> without_reason(file:get_cwd()).

-spec get_path() -> {ok, [file:filename()]}.
get_path() -> {ok, code:get_path()}.

-spec without_reason({ok, Value} | {error, term()}) -> {ok, Value} | error.
without_reason({ok, _} = Success) -> Success;
without_reason({error, _}) -> error.

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
