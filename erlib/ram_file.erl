%% Files in memory. Each is a nameless file of the kernel's, so prim_file does nearly all the work.
-module(ram_file).
-export([open/2, close/1, truncate/1, allocate/3, get_file/1, get_size/1, '$handle_undefined_function'/2]).

-include_lib("kernel/include/file.hrl").

-spec open(iodata(), [ram | read | write | binary]) -> {ok, file:fd()} | {error, term()}.
open(Data, Modes) ->
    maybe
        [] ?= [Mode || Mode <- Modes, not lists:member(Mode, [ram, read, write, binary])],
        {ok, File} ?= prim_file:open_in_memory(Data, [list || not lists:member(binary, Modes)] ++ Modes),
        {ok, File#file_descriptor{module = ?MODULE}}
    else
        [_ | _] -> {error, badarg};
        Error -> Error
    end.

-spec close(file:fd()) -> ok.
close(File) ->
    _ = prim_file:close(File),
    ok.

%% A file that is only for reading says eacces. An empty write tells it from one that is closed.
-spec truncate(file:fd()) -> ok | {error, term()}.
truncate(File) ->
    case prim_file:truncate(File) of
        {error, einval} ->
            maybe
                ok ?= prim_file:write(File, <<>>),
                {error, eacces}
            end;
        Result ->
            Result
    end.

%% Memory is taken when it is written to.
-spec allocate(file:fd(), non_neg_integer(), non_neg_integer()) -> ok | {error, term()}.
allocate(File, Offset, Length) ->
    prim_file:advise(File, Offset, Length, normal).

-spec get_file(file:fd()) -> {ok, binary() | string()} | {error, term()}.
get_file(File) ->
    case get_size(File) of
        {ok, 0} -> prim_file:read(File, 0);
        {ok, Size} -> prim_file:pread(File, 0, Size);
        Error -> Error
    end.

-spec get_size(file:fd()) -> {ok, non_neg_integer()} | {error, term()}.
get_size(#file_descriptor{module = ?MODULE} = File) ->
    maybe
        {ok, #file_info{size = Size}} ?= prim_file:read_handle_info(File, [{time, posix}]),
        {ok, Size}
    end;
get_size(#file_descriptor{}) ->
    {error, enotsup}.

-spec '$handle_undefined_function'(atom(), [term()]) -> term().
'$handle_undefined_function'(Operation, Arguments) ->
    apply(prim_file, Operation, Arguments).
