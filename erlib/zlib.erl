%% OTP's zlib interface. The work is done in bounded steps, so other processes get turns between them.
-module(zlib).
-export([open/0, close/1, set_controlling_process/2]).
-export([deflateInit/1, deflateInit/2, deflateInit/6, deflateSetDictionary/2, deflateReset/1,
         deflateParams/3, deflate/2, deflate/3, deflateEnd/1]).
-export([inflateInit/1, inflateInit/2, inflateInit/3, inflateSetDictionary/2, inflateGetDictionary/1,
         inflateReset/1, inflate/2, inflate/3, safeInflate/2, inflateEnd/1]).
-export([compress/1, uncompress/1, zip/1, unzip/1, gzip/1, gunzip/1]).
-export_type([zstream/0, zflush/0, zlevel/0, zwindowbits/0, zmemlevel/0, zstrategy/0]).

-type zstream() :: reference().
-type zflush() :: none | sync | full | finish.
-type zlevel() :: none | default | best_speed | best_compression | 0..9.
-type zwindowbits() :: -15..-8 | 8..47.
-type zmemlevel() :: 1..9.
-type zstrategy() :: default | filtered | huffman_only | rle.
-type need_dictionary() :: {need_dictionary, Adler32 :: non_neg_integer(), iolist()}.

%% The window bits that choose each format, with the largest window.
-define(ZLIB, 15).
-define(RAW, -15).
-define(GZIP, 31).

-define(MEMORY_LEVEL, 8).
-define(STEP_BYTES, 65536).
-define(SAFE_STEP_BYTES, 16384).

-spec open() -> zstream().
open() -> clause_zlib:open().

-spec close(zstream()) -> ok.
close(Stream) -> clause_zlib:close(Stream).

-spec set_controlling_process(zstream(), pid()) -> ok.
set_controlling_process(Stream, Pid) -> clause_zlib:hand_over(Stream, Pid).

%%% Compressing a stream

-spec deflateInit(zstream()) -> ok.
deflateInit(Stream) -> deflateInit(Stream, default).

-spec deflateInit(zstream(), zlevel()) -> ok.
deflateInit(Stream, Level) -> deflateInit(Stream, Level, deflated, ?ZLIB, ?MEMORY_LEVEL, default).

-spec deflateInit(zstream(), zlevel(), deflated, zwindowbits(), zmemlevel(), zstrategy()) -> ok.
deflateInit(Stream, Level, Method, WindowBits, MemoryLevel, Strategy) ->
    LevelNumber = level(Level),
    Method =:= deflated orelse error(bad_compression_method),
    check_window_bits(WindowBits),
    is_integer(MemoryLevel, 1, 9) orelse error(bad_memlevel),
    clause_zlib:start_deflate(Stream, LevelNumber, WindowBits, MemoryLevel, strategy(Strategy)).

-spec deflateSetDictionary(zstream(), iodata()) -> non_neg_integer().
deflateSetDictionary(Stream, Dictionary) ->
    clause_zlib:set_dictionary(Stream, deflate, iolist_to_binary(Dictionary)).

-spec deflateReset(zstream()) -> ok.
deflateReset(Stream) -> clause_zlib:reset(Stream, deflate).

-spec deflateParams(zstream(), zlevel(), zstrategy()) -> ok.
deflateParams(Stream, Level, Strategy) ->
    LevelNumber = level(Level),
    StrategyNumber = strategy(Strategy),
    clause_zlib:hold_output(Stream, iolist_to_binary(deflate(Stream, [], sync))),
    clause_zlib:set_parameters(Stream, LevelNumber, StrategyNumber).

-spec deflate(zstream(), iodata()) -> iolist().
deflate(Stream, Data) -> deflate(Stream, Data, none).

-spec deflate(zstream(), iodata(), zflush()) -> iolist().
deflate(Stream, Data, Flush) ->
    clause_zlib:add_input(Stream, deflate, erlang:iolist_to_iovec(Data)),
    deflate_steps(Stream, flush(Flush)).

-spec deflate_steps(zstream(), 0..4) -> [binary()].
deflate_steps(Stream, Flush) ->
    case clause_zlib:deflate_step(Stream, Flush) of
        {continue, Output} -> Output ++ deflate_steps(Stream, Flush);
        {finished, Output} -> Output
    end.

-spec deflateEnd(zstream()) -> ok.
deflateEnd(Stream) -> clause_zlib:finish(Stream, deflate).

%%% Decompressing a stream

-spec inflateInit(zstream()) -> ok.
inflateInit(Stream) -> inflateInit(Stream, ?ZLIB).

-spec inflateInit(zstream(), zwindowbits()) -> ok.
inflateInit(Stream, WindowBits) -> inflateInit(Stream, WindowBits, cut).

-spec inflateInit(zstream(), zwindowbits(), error | reset | cut) -> ok.
inflateInit(Stream, WindowBits, AfterEnd) ->
    check_window_bits(WindowBits),
    clause_zlib:start_inflate(Stream, WindowBits, AfterEnd).

-spec inflateSetDictionary(zstream(), iodata()) -> ok.
inflateSetDictionary(Stream, Dictionary) ->
    _ = clause_zlib:set_dictionary(Stream, inflate, iolist_to_binary(Dictionary)),
    ok.

-spec inflateGetDictionary(zstream()) -> binary().
inflateGetDictionary(Stream) -> clause_zlib:inflate_dictionary(Stream).

-spec inflateReset(zstream()) -> ok.
inflateReset(Stream) -> clause_zlib:reset(Stream, inflate).

-spec inflate(zstream(), iodata()) -> iolist().
inflate(Stream, Data) ->
    case inflate_all(Stream, Data) of
        {need_dictionary, Adler32, Output} ->
            clause_zlib:hold_output(Stream, iolist_to_binary(Output)),
            error({need_dictionary, Adler32});
        Output ->
            Output
    end.

-spec inflate(zstream(), iodata(), [{exception_on_need_dict, boolean()}]) -> iolist() | need_dictionary().
inflate(Stream, Data, Options) ->
    case lists:keyfind(exception_on_need_dict, 1, Options) of
        {_, false} -> inflate_all(Stream, Data);
        {_, true} -> inflate(Stream, Data);
        false -> inflate(Stream, Data)
    end.

-spec inflate_all(zstream(), iodata()) -> iolist() | need_dictionary().
inflate_all(Stream, Data) ->
    clause_zlib:add_input(Stream, inflate, erlang:iolist_to_iovec(Data)),
    inflate_steps(Stream, []).

-spec inflate_steps(zstream(), [binary()]) -> iolist() | need_dictionary().
inflate_steps(Stream, Reversed) ->
    case clause_zlib:inflate_step(Stream, ?STEP_BYTES) of
        {continue, Output} -> inflate_steps(Stream, lists:reverse(Output, Reversed));
        {finished, Output} -> lists:reverse(Reversed, Output);
        {need_dictionary, Adler32, Output} -> {need_dictionary, Adler32, lists:reverse(Reversed, Output)}
    end.

-spec safeInflate(zstream(), iodata()) -> {continue | finished, iolist()} | need_dictionary().
safeInflate(Stream, Data) ->
    clause_zlib:add_input(Stream, inflate, erlang:iolist_to_iovec(Data)),
    clause_zlib:inflate_step(Stream, ?SAFE_STEP_BYTES).

-spec inflateEnd(zstream()) -> ok.
inflateEnd(Stream) -> clause_zlib:finish(Stream, inflate).

%%% Whole data

-spec compress(iodata()) -> binary().
compress(Data) -> pack(Data, ?ZLIB).

-spec uncompress(iodata()) -> binary().
uncompress(Data) -> unpack(Data, ?ZLIB, cut).

-spec zip(iodata()) -> binary().
zip(Data) -> pack(Data, ?RAW).

-spec unzip(iodata()) -> binary().
unzip(Data) -> unpack(Data, ?RAW, cut).

-spec gzip(iodata()) -> binary().
gzip(Data) -> pack(Data, ?GZIP).

%% A gzip file may have several members.
-spec gunzip(iodata()) -> binary().
gunzip(Data) -> unpack(Data, ?GZIP, reset).

-spec pack(iodata(), zwindowbits()) -> binary().
pack(Data, WindowBits) ->
    Stream = clause_zlib:open(),
    try
        deflateInit(Stream, default, deflated, WindowBits, ?MEMORY_LEVEL, default),
        iolist_to_binary(deflate(Stream, Data, finish))
    after
        clause_zlib:close(Stream)
    end.

-spec unpack(iodata(), zwindowbits(), reset | cut) -> binary().
unpack(Data, WindowBits, AfterEnd) ->
    Stream = clause_zlib:open(),
    try
        clause_zlib:start_inflate(Stream, WindowBits, AfterEnd),
        Output = inflate(Stream, Data),
        clause_zlib:finish(Stream, inflate),
        iolist_to_binary(Output)
    after
        clause_zlib:close(Stream)
    end.

%%% Options, as the numbers of zlib.h

-spec level(term()) -> -1..9.
level(default) -> -1;
level(none) -> 0;
level(best_speed) -> 1;
level(best_compression) -> 9;
level(Level) when is_integer(Level, 0, 9) -> Level;
level(_) -> error(bad_compression_level).

-spec strategy(term()) -> 0..3.
strategy(default) -> 0;
strategy(filtered) -> 1;
strategy(huffman_only) -> 2;
strategy(rle) -> 3;
strategy(_) -> error(bad_compression_strategy).

-spec flush(term()) -> 0 | 2..4.
flush(none) -> 0;
flush(sync) -> 2;
flush(full) -> 3;
flush(finish) -> 4;
flush(_) -> error(bad_flush_mode).

-spec check_window_bits(term()) -> ok.
check_window_bits(Bits) when is_integer(Bits, 8, 47); is_integer(Bits, -15, -8) -> ok;
check_window_bits(_) -> error(bad_windowbits).
