"""The far ends of real transports: a TCP port on loopback, and a pseudo-terminal."""

import contextlib
import os
import select
import socket
import threading
import tty


def in_background(job, *arguments):
    def run():
        with contextlib.suppress(OSError):
            job(*arguments)

    threading.Thread(target=run, daemon=True).start()


class Port:
    """Gives each connection to `serve` on a thread, and closes it afterwards."""

    def __init__(self, serve, number=0):
        self.listener = socket.create_server(("127.0.0.1", number))
        self.number = self.listener.getsockname()[1]
        self.target = f"127.0.0.1:{self.number}"
        in_background(self._accept, serve)

    def _accept(self, serve):
        def talk(connection):
            with connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                serve(connection)

        while True:
            in_background(talk, self.listener.accept()[0])

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Terminal:
    """Looks like one connection that never ends. `target` is the path that a driver opens."""

    def __init__(self, serve):
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.target = os.ttyname(self.slave)
        in_background(serve, self)

    def settimeout(self, _seconds):
        pass

    def recv(self, count):
        select.select([self.master], [], [])
        return os.read(self.master, count)

    def sendall(self, data):
        while data:
            data = data[os.write(self.master, data) :]


def commands(connection, endings=b"\r\n"):
    text = b""
    while data := connection.recv(4096):
        for byte in data:
            if byte not in endings:
                text += bytes([byte])
            elif text:
                yield text.decode("latin-1")
                text = b""


def bridge_to(port):
    """Serves a connection by passing its bytes to and from a TCP port."""

    def copy(source, sink):
        while data := source.recv(65536):
            sink.sendall(data)

    def serve(near):
        far = socket.create_connection(("127.0.0.1", port))
        far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        in_background(copy, far, near)
        copy(near, far)

    return serve
