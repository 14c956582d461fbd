%% A queue of bytes, for the process that inflates a compressed file. It lives in that process's dictionary.
-module(prim_buffer).
-export([new/0, size/1, write/2, read/2, find_byte_index/2, wipe/1]).

-opaque buffer() :: {?MODULE, reference()}.
-export_type([buffer/0]).

-spec new() -> buffer().
new() ->
    Buffer = {?MODULE, make_ref()},
    ok = wipe(Buffer),
    Buffer.

-spec size(buffer()) -> non_neg_integer().
size(Buffer) ->
    byte_size(get(Buffer)).

-spec write(buffer(), iodata()) -> ok.
write(Buffer, Data) ->
    store(Buffer, <<(get(Buffer))/binary, (iolist_to_binary(Data))/binary>>).

-spec read(buffer(), non_neg_integer()) -> binary().
read(Buffer, Size) ->
    {Taken, Rest} = split_binary(get(Buffer), Size),
    ok = store(Buffer, Rest),
    Taken.

-spec find_byte_index(buffer(), byte()) -> {ok, non_neg_integer()} | not_found.
find_byte_index(Buffer, Byte) ->
    case binary:match(get(Buffer), <<Byte>>) of
        {Index, _} -> {ok, Index};
        nomatch -> not_found
    end.

-spec wipe(buffer()) -> ok.
wipe(Buffer) ->
    store(Buffer, <<>>).

-spec store(buffer(), binary()) -> ok.
store(Buffer, Bytes) ->
    _ = put(Buffer, Bytes),
    ok.
