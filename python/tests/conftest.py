import re

import numpy as np
import pyopencl as cl
import pytest
from device import Device

from clblas import _kernels, _relayout


@pytest.fixture(scope="session")
def queue():
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    gpus = [device for device in devices if device.type & cl.device_type.GPU]
    # On Intel's CPU runtime a queue does not keep its context valid.
    context = cl.Context([(gpus or devices)[0]])
    yield cl.CommandQueue(context)


@pytest.fixture(autouse=True)
def clean_builds(monkeypatch):
    """Fails if a compiler finds fault with a line of our kernels."""
    build = cl.Program.build

    def checked(program, *arguments, **keywords):
        built = build(program, *arguments, **keywords)
        if "#define WALK" in built.source:
            log = built.get_build_info(arguments[1][0], cl.program_build_info.LOG)
            assert not re.search(r":\d+:\d+", log), log
        return built

    monkeypatch.setattr(cl.Program, "build", checked)


@pytest.fixture
def device(queue):
    return Device(queue, np.random.default_rng(1))


@pytest.fixture
def copies(monkeypatch):
    """The arrays that calls have copied."""
    copied = []
    record = _relayout.record

    def note(event, queue, arrays, *rest):
        copied.append(arrays[0])
        record(event, queue, arrays, *rest)

    for module in _kernels, _relayout:
        monkeypatch.setattr(module, "record", note)
    return copied
