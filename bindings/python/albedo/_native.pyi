# SWIG's flat functions. They are typed in _api.pyi, which alone is public.
from typing import Any

def __getattr__(name: str) -> Any: ...
