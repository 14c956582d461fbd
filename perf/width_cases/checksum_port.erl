%% How a host calls into OTP, which cannot be embedded: it answers each packet of its input with a checksum.
-module(checksum_port).
-export([main/0]).

main() -> serve(open_port({fd, 0, 1}, [binary, eof, {packet, 4}])).

serve(Port) ->
    receive
        {Port, {data, Bytes}} ->
            port_command(Port, <<(erlang:crc32(Bytes)):32>>),
            serve(Port);
        {Port, eof} ->
            halt()
    end.
