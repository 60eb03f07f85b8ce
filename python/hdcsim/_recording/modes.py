"""Makes PyTorch show a tracer all that it does, including what passes its dispatcher by."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
import torch._dynamo  # which PyTorch would import part-way, and which inspects Tensor.__new__
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import _disable_current_modes

from .._process import Error
from .operations import plain, tensors_in
from .program import RefusalError
from .tracer import Tracer

LENDS = {Tensor.numpy, Tensor.__array__, Tensor.__dlpack__}
READS = {*LENDS, Tensor.tolist}
PRINTS = {Tensor.__repr__, Tensor.__format__}
# These read the tensors in a list as Python would.
FROM_LISTS = {torch.tensor, torch.as_tensor, torch.asarray, Tensor.new_tensor}
IN_PYTHON = {Tensor.apply_, Tensor.map_, Tensor.map2_}
OPEN = threading.Lock()


def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """PyTorch's own reads the least and the greatest label, which would make guards of them."""
    with _disable_current_modes():
        torch.nn.functional.one_hot(tensor, num_classes)  # for its errors
    count = int(tensor.max()) + 1 if num_classes < 0 else num_classes
    return (tensor[..., None] == torch.arange(count)).long()


class Watcher(TorchFunctionMode):
    """Sees the calls by which values reach Python with no operation."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer

    def guard(self, tensors: list[Tensor], what: Callable[..., Any]) -> None:
        if tensors:
            with _disable_current_modes(), self.tracer.blaming_user(what.__name__):
                for tensor in tensors:
                    self.tracer.guard(tensor)
                    if what in LENDS:
                        self.tracer.memory.lend(plain(tensor))

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if not self.tracer.is_here():
            return func(*args, **kwargs)
        if func in PRINTS:  # no branch depends on this, so it is an output but no guard
            with _disable_current_modes():
                with self.tracer.blaming_user("printing"):
                    self.tracer.memory.show(plain(args[0]))
                return func(*args, **kwargs)
        if func in IN_PYTHON:
            with self.tracer.blaming_user(func.__name__):
                raise RefusalError("it computes in Python")
        if func is torch.lstm:  # whose oneDNN kernel has a hidden workspace
            with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
                return func(*args, **kwargs)
        if func is torch.nn.functional.one_hot:
            return one_hot(*args, **kwargs)
        if func is Tensor.__deepcopy__:
            with _disable_current_modes():
                self.tracer.memory.see(args[0])
        result = func(*args, **kwargs)
        if func in READS:
            self.guard([args[0]], func)
        elif func in FROM_LISTS:
            self.guard(
                tensors_in([a for a in (*args, *kwargs.values()) if not isinstance(a, Tensor)]),
                func,
            )
        return result


@contextmanager
def recording_into(tracer: Tracer) -> Iterator[None]:
    watcher = Watcher(tracer)

    def new(kind: type[Tensor], *args: Any, **kwargs: Any) -> Tensor:
        """Under a dispatch mode, a subclass such as MAPTensor cannot be made from a list."""
        watcher.guard(tensors_in([arg for arg in args if not isinstance(arg, Tensor)]), kind)
        return Tensor.as_subclass(torch._C.TensorBase.__new__(Tensor, *args, **kwargs), kind)

    own_pickled = Tensor._reduce_ex_internal

    def pickled(tensor: Tensor, protocol: int) -> Any:
        if tracer.is_here():
            watcher.guard([tensor], own_pickled)
        return own_pickled(tensor, protocol)  # type: ignore[no-untyped-call]

    if not OPEN.acquire(blocking=False):
        raise Error("another recording is open; use hdcsim.region to name its parts")
    was_frozen = gc.get_freeze_count() > 0
    dispatch_modes = torch._C._len_torch_dispatch_stack()
    function_modes = torch._C._len_torch_function_stack()
    try:
        if not was_frozen:
            gc.freeze()  # so that the collection below passes over PyTorch's own million objects
        # The fused kernels of attention are PyTorch's choice, and no part of the user's algorithm.
        with (
            patch.multiple(Tensor, __new__=new, _reduce_ex_internal=pickled),
            sdpa_kernel(SDPBackend.MATH),
            watcher,
            tracer,
        ):
            yield
        gc.collect()  # or what is alive, and so the cycles, would depend on when it last ran
    finally:
        tracer.is_open = False
        # Ctrl-C can come between the entry to a mode and its exit.
        while torch._C._len_torch_dispatch_stack() > dispatch_modes:
            torch._C._pop_torch_dispatch_stack(None)
        while torch._C._len_torch_function_stack() > function_modes:
            torch._C._pop_torch_function_stack()
        if not was_frozen:
            gc.unfreeze()
        OPEN.release()
