"""examples/http_server.erl, on loopback."""
import http.client
import re
import socket
import subprocess

from harness import CLAUSE, ROOT, CommandTest


class HttpServer(CommandTest):
    def setUp(self):
        super().setUp()
        command = [CLAUSE, ROOT / "examples" / "http_server.erl", "0"]
        server = self.enterContext(
            subprocess.Popen(command, text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        self.port = int(re.search(r":(\d+)/", server.stdout.readline())[1])

    def exchange(self, request):
        """All that the server says before it closes the connection."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as client:
            client.sendall(request)
            with client.makefile("rb") as answer:
                return answer.read()

    def test_one_connection_carries_many_requests(self):
        client = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        self.addCleanup(client.close)
        client.connect()
        first = client.sock
        for method, path, body, expected in [("GET", "/", None, (200, b"Hello, world!\n")),
                                             ("POST", "/echo", b"ab" * 100000, (200, b"ab" * 100000)),
                                             ("HEAD", "/", None, (200, b"")),
                                             ("GET", "/other", None, (404, b"There is no such page.\n"))]:
            client.request(method, path, body)
            response = client.getresponse()
            self.assertEqual((response.status, response.read()), expected)
            self.assertIs(client.sock, first)

    def test_pipelined_requests_until_close(self):
        answer = self.exchange(b"GET / HTTP/1.1\r\n\r\n" * 2 + b"GET / HTTP/1.1\r\nConnection: close\r\n\r\n")
        self.assertEqual(answer.count(b"200 OK"), 3)

    def test_bad_requests_are_refused(self):
        self.assertIn(b" 400 ", self.exchange(b"nonsense\r\n"))
        self.assertIn(b" 400 ", self.exchange(b"GET / HTTP/1.1\r\nno colon\r\n\r\n"))
        self.assertIn(b" 413 ", self.exchange(b"POST /echo HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"))
