"""Aravis's fake GigE Vision camera, looking at a scene that emulated lights light."""

import ctypes
import socket
from ctypes import c_double, c_size_t, c_uint32, c_void_p
from pathlib import Path

import numpy as np

assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this through hil/isolated"

ARAVIS = ctypes.CDLL("libaravis-0.8.so.0")
FILL = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint32, c_uint32, c_uint32)
WIDTH, HEIGHT = 200, 160
DEPTHS = {0x01080001: 8, 0x01100007: 16, 0x010C0047: 12, 0x010C0006: 12}
REGISTERS = {
    "Width": 0x100,
    "Height": 0x104,
    "Acquisition": 0x124,
    "TriggerMode": 0x300,
    "TriggerSource": 0x304,
    "TriggerSoftware": 0x30C,
    "ExposureAuto": 0x800,
    "GammaEnable": 0x804,
}


def aravis(name, result, *arguments):
    function = getattr(ARAVIS, name)
    function.restype = result
    return function(*arguments)


def feature_file():
    """The fake's own, with packed formats and two features that must be switched off."""
    size = c_size_t()
    plain = c_void_p(aravis("arv_fake_camera_new", c_void_p, b"GV00"))
    start = aravis("arv_fake_camera_get_genicam_xml", c_void_p, plain, ctypes.byref(size))
    text = ctypes.string_at(start, size.value).decode()
    formats = {"Mono12p": 0x010C0047, "Mono12Packed": 0x010C0006}
    entries = "".join(f'<EnumEntry Name="{name}"><Value>{code}</Value></EnumEntry>' for name, code in formats.items())
    nodes = (
        '<Enumeration Name="ExposureAuto"><EnumEntry Name="Off"><Value>0</Value></EnumEntry>'
        '<EnumEntry Name="Continuous"><Value>1</Value></EnumEntry><pValue>ExposureAutoRegister</pValue></Enumeration>'
        '<Boolean Name="GammaEnable"><pValue>GammaEnableRegister</pValue>'
        "<OnValue>1</OnValue><OffValue>0</OffValue></Boolean>"
    ) + "".join(
        f'<IntReg Name="{name}Register"><Address>{REGISTERS[name]}</Address><Length>4</Length>'
        "<AccessMode>RW</AccessMode><pPort>Device</pPort><Sign>Unsigned</Sign><Endianess>BigEndian</Endianess></IntReg>"
        for name in ("ExposureAuto", "GammaEnable")
    )
    text = text.replace('<EnumEntry Name="Mono8"', entries + '<EnumEntry Name="Mono8"')
    path = Path("camera.xml").resolve()
    path.write_text(text.replace("</RegisterDescription>", nodes + "</RegisterDescription>"))
    return path


def packed(counts, code):
    if DEPTHS[code] != 12:
        return counts.astype("u1" if DEPTHS[code] == 8 else "<u2").tobytes()
    a, b = counts.reshape(-1, 2).T
    parts = (
        (a & 255, a >> 8 | (b & 15) << 4, b >> 4) if code == 0x010C0047 else (a >> 4, a & 15 | (b & 15) << 4, b >> 4)
    )
    return np.stack(parts, 1).astype("u1").tobytes()


class Camera:
    """Full scale is 4000 amp microseconds on white. It starts with automatic exposure and gamma on."""

    def __init__(self, scene, lights):
        self.scene, self.lights = scene, lights
        self.frames = 0
        self.before_frame = lambda: None
        self.server = c_void_p(
            aravis("arv_gv_fake_camera_new_full", c_void_p, b"127.0.0.1", b"GV01", bytes(feature_file()))
        )
        assert aravis("arv_gv_fake_camera_is_running", ctypes.c_int, self.server)
        self.fake = c_void_p(aravis("arv_gv_fake_camera_get_fake_camera", c_void_p, self.server))
        for name, value in {"Width": WIDTH, "Height": HEIGHT, "ExposureAuto": 1, "GammaEnable": 1}.items():
            aravis("arv_fake_camera_write_register", None, self.fake, REGISTERS[name], value)
        self.callback = FILL(self.fill)
        aravis("arv_fake_camera_set_fill_pattern", None, self.fake, self.callback, None)
        aravis("arv_fake_camera_set_trigger_frequency", None, self.fake, c_double(200))

    def register(self, name):
        value = c_uint32()
        aravis("arv_fake_camera_read_register", None, self.fake, REGISTERS[name], ctypes.byref(value))
        return value.value

    def pulse_line(self):
        """The fake takes no frame on its line, so this sets its software trigger from within."""
        for name in ("TriggerSoftware", "TriggerSource"):
            aravis("arv_fake_camera_write_register", None, self.fake, REGISTERS[name], 1)

    def trigger_by_itself(self):
        aravis("arv_fake_camera_write_register", None, self.fake, REGISTERS["TriggerSoftware"], 1)

    def waits_for_line(self):
        return (
            self.register("TriggerMode") == 1
            and self.register("TriggerSource") == 0
            and self.register("Acquisition") == 1
        )

    def lose_packets(self, share):
        ctypes.CDLL("libgobject-2.0.so.0").g_object_set(self.server, b"gvsp-lost-ratio", c_double(share), None)

    def fill(self, buffer, _user, exposure_us, _gain, code):
        self.frames += 1
        self.before_frame()
        level = np.zeros((HEIGHT, WIDTH))
        for light in self.lights:
            for nm, dose in light.expose(exposure_us):
                level += dose / 4000 * (self.scene.image(nm, WIDTH, HEIGHT) + 0.005) * np.linspace(0.8, 1, WIDTH)
        if self.register("GammaEnable") or self.register("ExposureAuto"):
            level = np.sqrt(level)
        top = 2 ** DEPTHS[code] - 1
        counts = np.clip((level + 0.03 + self.scene.noise(level.shape, 0.002)) * top, 0, top).round().astype(int)
        data = packed(counts, code)
        ctypes.memmove(aravis("arv_buffer_get_data", c_void_p, c_void_p(buffer), None), data, len(data))

    def close(self):
        ctypes.CDLL("libgobject-2.0.so.0").g_object_unref(self.server)
