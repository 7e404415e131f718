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


class Cable:
    """Passes TCP connections on to a port. It can be pulled out, also after any number of bytes."""

    def __init__(self, far_port, number=0):
        self.far_port, self.ends, self.bytes_left, self.plugged = far_port, set(), None, True
        self.port = Port(self.serve, number)
        self.target = self.port.target

    def serve(self, near):
        if not self.plugged:
            return
        with socket.create_connection(("127.0.0.1", self.far_port)) as far:
            far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.ends |= {near, far}
            in_background(self.copy, near, far)
            self.copy(far, near)

    def copy(self, source, sink):
        try:
            while data := source.recv(65536):
                left = self.bytes_left
                sink.sendall(data[:left])
                if left is not None:
                    self.bytes_left = left - len(data)
                    if left <= len(data):
                        self.unplug()
                        self.plug()
        finally:
            self.ends -= {sink}
            sink.shutdown(socket.SHUT_RDWR)

    def unplug_after(self, count):
        """And plugs it in again at once."""
        self.bytes_left = count

    def unplug(self):
        self.plugged, self.bytes_left = False, None
        for end in list(self.ends):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def plug(self):
        self.plugged = True

    def close(self):
        self.port.close()
