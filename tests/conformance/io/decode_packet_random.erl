%% erlang:decode_packet on seeded random input. Each line sums up 500 outcomes; any argument prints them all.
-module(decode_packet_random).
-export([main/1]).

main(Arguments) ->
    rand:seed(exsss, 29),
    [batch(Type, Arguments) || Type <- [raw, 1, 2, 4, asn1, cdr, sunrm, fcgi, tpkt, ssl_tls, line]],
    [batch(Type, Arguments) || Type <- [http, http_bin, httph, httph_bin], _ <- lists:seq(1, 6)],
    Authorities = [[A, B, C, D, E] || Bytes <- [["[", "]", ":", "1", "a", ""]], A <- Bytes, B <- Bytes, C <- Bytes,
                                      D <- Bytes, E <- Bytes],
    Requests = [erlang:decode_packet(http, iolist_to_binary(["GET http://", A, $\n]), []) || A <- Authorities],
    [io:format("http ~0p~n", [Pair]) || Arguments =/= [], Pair <- lists:zip(Authorities, Requests)],
    io:format("authorities ~w~n", [erlang:phash2(Requests)]).

batch(Type, Arguments) ->
    Cases = [decode(Type, damage(iolist_to_binary(input(Type))), options(Type)) || _ <- lists:seq(1, 500)],
    [io:format("~w ~0p~n", [Type, Case]) || Arguments =/= [], Case <- Cases],
    Counts = [length([x || {_, _, Outcome} <- Cases, element(1, Outcome) =:= Tag]) || Tag <- [ok, more, error]],
    io:format("~w ~w ~w~n", [Type, Counts, erlang:phash2(Cases)]).

decode(Type, Bytes, Options) ->
    Skipped = pick([0, 0, 3]),
    <<_:Skipped, Shifted/binary>> = <<0:Skipped, Bytes/binary>>,
    {Bytes, Options, erlang:decode_packet(Type, Shifted, Options)}.

options(Type) ->
    Limits = [{Name, rand:uniform(pick([6, 40])) - 1} || Name <- [packet_size, line_length], rand:uniform(5) =:= 1],
    Limits ++ [{line_delimiter, pick([0, $a, 255])} || Type =:= line, rand:uniform(3) =:= 1].

input(Type) when Type =:= http; Type =:= http_bin ->
    case rand:uniform(3) of
        1 -> [version(), blanks(), pick(["200", "404", "", "0", number()]), blanks(), text(), line_end(), text()];
        _ -> [pick(["GET", "POST", "PUT", "HEAD", "DELETE", "OPTIONS", "TRACE", "PATCH", "get"]), blanks(), uri(),
              blanks(), pick([version(), version(), ""]), line_end(), text()]
    end;
input(Type) when Type =:= httph; Type =:= httph_bin ->
    [field(), pick([":", ":", ":", ":", " :", ""]), blanks(), text(), line_end(),
     some(2, fun() -> [blanks(), text(), line_end()] end), text()];
input(line) -> some(12, fun() -> pick("ab\r\n\0\377") end);
input(cdr) -> ["GIOP", some(24, fun() -> pick([0, 0, 0, 0, 0, 1, 2, 255]) end)];
input(Type) when Type =:= fcgi; Type =:= tpkt; Type =:= sunrm; Type =:= 4 ->
    [pick([0, 1, 3]), some(20, fun() -> pick([0, 0, 0, 0, 0, 0, 1, 2, 5]) end)];
input(_) -> some(16, fun() -> pick([0, 0, 0, 0, 1, 1, 2, 3, 3, 5, 31, 127, 128, 129, 130, 132, 133, 255]) end).

version() -> ["HTTP/", pick(["1", "0", number()]), ".", pick(["1", "0", number()])].
number() -> some(12, fun() -> pick("0123456789") end).
blanks() -> pick([" ", " ", " ", " ", "\t", " \t ", ""]).
line_end() -> pick(["\r\n", "\r\n", "\r\n", "\n", " \r\n", "\r\r\n"]).
text() -> some(3, fun() -> pick(["a", "OK", " ", ":", "\t", "\351", lists:duplicate(70, $v)]) end).

uri() ->
    [pick(["/", "*", "http://", "https://", "HtTp://", "HTTPS://", "ftp://", "http:/", ""]),
     some(4, fun() -> pick(["host", ":", ":80", number(), "/", "[", "]", "[::1]", "?q", "@", "*"]) end)].

field() ->
    case rand:uniform(3) of
        1 -> some(5, fun() -> pick(["a", "B", "-", "_", "9", "x-Y", lists:duplicate(23, $q)]) end);
        _ -> [pick([Char, string:to_lower(Char), string:to_upper(Char)]) || Char <- pick(known_fields())]
    end.

known_fields() ->
    string:lexemes(
      "Accept Accept-Charset Accept-Encoding Accept-Language Accept-Ranges Age Allow Authorization "
      "Cache-Control Connection Content-Base Content-Encoding Content-Language Content-Length "
      "Content-Location Content-Md5 Content-Range Content-Type Cookie Date Etag Expires From Host If-Match "
      "If-Modified-Since If-None-Match If-Range If-Unmodified-Since Keep-Alive Last-Modified Location "
      "Max-Forwards Origin Pragma Proxy-Authenticate Proxy-Authorization Proxy-Connection Public Range Referer "
      "Retry-After Server Set-Cookie Set-Cookie2 Transfer-Encoding Upgrade User-Agent Vary Via Warning "
      "Www-Authenticate X-Forwarded-For", " ").

damage(Bytes) ->
    {Before, After} = split_binary(Bytes, rand:uniform(byte_size(Bytes) + 1) - 1),
    case rand:uniform(10) of
        1 -> Before;
        2 -> After;
        3 -> <<Before/binary, (rand:uniform(256) - 1), After/binary>>;
        4 -> <<Before/binary, (pick("\r\n :\0")), After/binary>>;
        _ -> Bytes
    end.

some(Most, Make) -> [Make() || _ <- lists:seq(1, rand:uniform(Most + 1) - 1)].
pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).
