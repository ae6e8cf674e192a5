import socket

from tuios_py.e2e.relay import Relay


def test_a_cut_ends_a_connection_that_is_being_set_up_and_spares_later_ones():
    with socket.create_server(("127.0.0.1", 0)) as server, Relay(server.getsockname()[1]) as relay:
        server.settimeout(10)
        address = ("127.0.0.1", relay.port)
        for _ in range(200):
            with socket.create_connection(address, timeout=10) as near, server.accept()[0]:
                relay.cut()
                assert near.recv(1) == b""
            relay.is_up = True
