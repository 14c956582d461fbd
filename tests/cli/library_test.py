"""Every function of stdlib, kernel and compiler goes through the front end and the baseline tier."""
from harness import CLAUSE, CommandTest

LIBRARY = CLAUSE.parent.parent / "lib" / "clause" / "otp" / "lib"

NEED_A_PARSE_TRANSFORM = {"code_server", "global", "qlc_pt"}
NEED_A_MISSING_HEADER = {"gen_tcp_socket", "gen_udp_socket"}  # socket_int.hrl


class Library(CommandTest):
    def assert_compiles(self, application, at_least):
        left_out = NEED_A_PARSE_TRANSFORM | NEED_A_MISSING_HEADER
        sources = sorted(s for s in LIBRARY.glob(f"{application}-*/src/*.erl") if s.stem not in left_out)
        self.assertGreaterEqual(len(sources), at_least)
        headers = [f"-I{next(LIBRARY.glob(f'{name}-*'))}/include" for name in ["stdlib", "kernel"]]
        # OTP's makefile defines this macro for beam_asm.
        self.clause("check", "--compile", *headers, '-DCOMPILER_VSN="0"', *sources, timeout=1200)

    def test_stdlib(self):
        self.assert_compiles("stdlib", at_least=90)

    def test_kernel(self):
        self.assert_compiles("kernel", at_least=90)

    def test_compiler(self):
        self.assert_compiles("compiler", at_least=50)
