"""Keeping OpenMMLab's start-up messages from those who only want a picture."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from warnings import catch_warnings, simplefilter


@contextmanager
def quiet_imports() -> Iterator[None]:
    with catch_warnings(), redirect_stdout(io.StringIO()):
        simplefilter("ignore")
        yield
