"""A USB device for unmodified libusb, made with umockdev. Its bulk endpoints lead to a TCP port on loopback.

Run it with the system's Python under umockdev-wrapper, with its description as JSON. It prints the folder for
UMOCKDEV_DIR, and then obeys the lines "unplug" and "plug". A framed port gets each transfer's endpoint and length.
"""

import errno
import json
import socket
import struct
import sys
import threading
from collections import defaultdict, deque

import gi

gi.require_version("UMockdev", "1.0")
from gi.repository import GLib, UMockdev  # noqa: E402

SUBMIT, DISCARD, REAP, CLAIM, RELEASE, CAPABILITIES = 0x8038550A, 0x550B, 0x4008550D, 0x8004550F, 0x80045510, 0x8004551A
HARMLESS = {0x80045515, 0x5514, 0x80045505}  # Clear a halt, reset, set the configuration.
GET_KERNEL_DRIVER = 0x41045508
NODE, SYSFS = "/dev/bus/usb/001/005", "/sys/devices/usb1/1-2"


class Transfer:
    def __init__(self, client):
        self.client, self.address = client, bytes(client.get_arg().retrieve())
        self.urb = client.get_arg().resolve(0, 56)
        self.endpoint, self.length = struct.unpack_from("<xB22xi", bytes(self.urb.retrieve()))
        self.buffer = self.urb.resolve(16, self.length)


class Device(UMockdev.IoctlBase):
    def __init__(self, description):
        super().__init__()
        self.description = description
        self.lock = threading.Lock()
        self.owner, self.line, self.present = None, None, True
        self.waiting, self.messages, self.done = defaultdict(deque), defaultdict(deque), deque()

    def connect_line(self):
        self.line = socket.create_connection(("127.0.0.1", self.description["port"]))
        self.line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=self.receive, args=[self.line], daemon=True).start()

    def receive(self, line):
        framed = self.description["framed"]
        while data := line.recv(5, socket.MSG_WAITALL) if framed else line.recv(1 << 17):
            endpoint, size = struct.unpack("<BI", data) if framed else (max(self.description["endpoints"]), 0)
            message = line.recv(size, socket.MSG_WAITALL) if framed else data
            with self.lock:
                self.messages[endpoint].append(message)

    def finish(self, transfer, status, length):
        transfer.urb.update(4, struct.pack("<i", status))
        transfer.urb.update(28, struct.pack("<i", length))
        self.done.append(transfer)

    def deliver(self):
        for endpoint, waiting in self.waiting.items():
            messages = self.messages[endpoint]
            while waiting and not self.present:
                self.finish(waiting.popleft(), -errno.ESHUTDOWN, 0)
            while waiting and messages:
                transfer, message = waiting.popleft(), messages.popleft()
                if rest := message[transfer.length :]:
                    messages.appendleft(rest)
                transfer.buffer.update(0, message[: transfer.length])
                self.finish(transfer, 0, min(len(message), transfer.length))

    def submit(self, transfer):
        if transfer.endpoint not in self.description["endpoints"]:
            return errno.ENOENT
        if transfer.endpoint & 0x80:
            self.waiting[transfer.endpoint].append(transfer)
        else:
            header = struct.pack("<BI", transfer.endpoint, transfer.length) if self.description["framed"] else b""
            self.line.sendall(header + bytes(transfer.buffer.retrieve()))
            self.finish(transfer, 0, transfer.length)
        return 0

    def handle(self, client, request):
        if request == REAP:
            self.deliver()
            if not self.done or client != self.owner:
                return errno.EAGAIN if self.present else errno.ENODEV
            client.get_arg().resolve(0, 8).set_ptr(0, self.done.popleft().urb)
            return 0
        if request == DISCARD:
            for waiting in self.waiting.values():
                for transfer in [each for each in waiting if each.address == bytes(client.get_arg().retrieve())]:
                    waiting.remove(transfer)
                    self.finish(transfer, -errno.ENOENT, 0)
                    return 0
            return errno.EINVAL
        if not self.present:
            return errno.ENODEV
        if request == SUBMIT:
            return self.submit(Transfer(client))
        if request == CAPABILITIES:
            client.get_arg().resolve(0, 4).update(0, struct.pack("<I", 0x0D))
            return 0
        if request == CLAIM:
            if self.owner not in (None, client) and self.owner.get_connected():
                return errno.EBUSY
            self.owner = client
            self.waiting.clear()
            self.done.clear()
            return 0
        if request == GET_KERNEL_DRIVER:
            return errno.ENODATA
        if request == RELEASE:
            self.owner = None
        return 0 if request in HARMLESS or request == RELEASE else errno.ENOTTY

    def do_handle_ioctl(self, client):
        with self.lock:
            try:
                error = self.handle(client, client.get_request())
            except GLib.Error:
                # The program was killed within its request. A kernel then gives up its claim.
                self.owner, error = None if self.owner == client else self.owner, errno.EIO
        client.complete(-1 if error else 0, error)
        return True


def record(description):
    endpoints = b"".join(struct.pack("<BBBBHB", 7, 5, number, 2, 512, 0) for number in description["endpoints"])
    interface = bytes([9, 4, 0, 0, len(description["endpoints"]), *description.get("interface", (0xFF, 0, 0)), 0])
    configuration = struct.pack("<BBHBBBBB", 9, 2, 18 + len(endpoints), 1, 1, 0, 0x80, 250)
    device = struct.pack("<BBH3xBHHH3xB", 18, 1, 0x200, 64, description["vendor"], description["product"], 0x100, 1)
    attributes = {"busnum": 1, "devnum": 5, "speed": 480, "bConfigurationValue": 1} | description.get("strings", {})
    return (
        f"P: {SYSFS.removeprefix('/sys')}\nN: {NODE.removeprefix('/dev/')}\n"
        f"E: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME={NODE}\n"
        f"H: descriptors={(device + configuration + interface + endpoints).hex().upper()}\n"
    ) + "".join(f"A: {name}={value}\\n\n" for name, value in attributes.items())


def main():
    description = json.loads(sys.argv[1])
    testbed = UMockdev.Testbed.new()
    device = Device(description)
    device.connect_line()
    testbed.add_from_string(record(description))
    testbed.attach_ioctl(NODE, device)
    print(testbed.get_root_dir(), flush=True)
    for line in sys.stdin:
        device.present = line.strip() == "plug"
        if device.present:
            testbed.add_from_string(record(description))
        else:
            testbed.uevent(SYSFS, "remove")
            testbed.remove_device(SYSFS)
        print("done", flush=True)


if __name__ == "__main__":
    main()
