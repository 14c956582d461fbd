"""Seeded random Erlang programs, run in each of Clause's tiers and on OTP. See tools/random-programs."""
