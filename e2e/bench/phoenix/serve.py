"""Runs `phoenix serve`, with its gRPC port on loopback. No setting does that: it ignores PHOENIX_HOST."""

import sys

from grpc.aio._server import Server
from phoenix.server.main import main

add_port = Server.add_insecure_port


def add_loopback_port(server: Server, address: str) -> int:
    return add_port(server, f"127.0.0.1:{address.rpartition(':')[2]}")


Server.add_insecure_port = add_loopback_port

if __name__ == "__main__":
    sys.argv[1:] = ["serve"]
    main()
