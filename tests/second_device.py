"""A stand-in for a GPU, which computes on the CPU but is as strict as CUDA about where tensors are.

Its tensors report the device "meta", the only other one that every build of PyTorch has.
"""

from collections import Counter
from contextlib import contextmanager, nullcontext
from unittest import mock

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten, tree_map

DEVICE, CPU = torch.device("meta"), torch.device("cpu")
aten = torch.ops.aten
# The host must wait for these: it needs their values, or the sizes of their results.
WAITING = {
    *("_local_scalar_dense", "equal", "is_nonzero", "nonzero", "masked_select", "bincount"),
    *("_unique2", "unique_dim", "unique_consecutive", "repeat_interleave"),
}
INDEXING = {"index", "index_put", "index_put_", "_index_put_impl_"}
waits = Counter()


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    # It has values, so loaders and initialisers must not skip it.
    is_meta = False

    def __new__(cls, held):
        tensor = torch.Tensor._make_wrapper_subclass(
            cls, held.shape, held.stride(), held.storage_offset(), dtype=held.dtype, device=DEVICE
        )
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        return dispatch(operator, args, kwargs or {})

    def __repr__(self):
        return f"OnDevice({self.held!r})"

    def __deepcopy__(self, memo):
        copied = self.detach().clone().requires_grad_(self.requires_grad)
        copied._is_param = getattr(self, "_is_param", False)
        return memo.setdefault(id(self), copied)

    def __reduce_ex__(self, protocol):
        raise RuntimeError("a tensor on the device was saved, and would need that device to load")

    def __format__(self, form):
        return format(self.cpu(), form)

    def tolist(self):
        return self.cpu().tolist()


def dispatch(operator, args, kwargs):
    name = operator.overloadpacket.__name__
    tensors = [each for each in tree_flatten((args, kwargs))[0] if isinstance(each, torch.Tensor)]
    on_device = {id(each.held): each for each in tensors if isinstance(each, OnDevice)}
    target = kwargs.get("device")
    if not on_device and target != DEVICE:
        return operator(*args, **kwargs)

    # CUDA takes from the CPU only single numbers, copies, and the indices of its own tensors.
    strays = [each for each in tensors if not isinstance(each, OnDevice)]
    assert not any(each.is_meta for each in strays), "`Literals` has missed a tensor with no values"
    is_indexed = name in INDEXING and isinstance(args[0], OnDevice)
    if on_device and name != "copy_" and not is_indexed and any(each.ndim for each in strays):
        raise RuntimeError(f"{operator} was given a tensor that was left on the CPU")
    is_download = target == CPU or (name == "copy_" and not isinstance(args[0], OnDevice))
    has_mask = name in INDEXING and any(e is not None and e.dtype == torch.bool for e in args[1])
    if on_device and (name in WAITING or has_mask or is_download):
        waits[name] += 1

    args, kwargs = tree_map(lambda x: x.held if isinstance(x, OnDevice) else x, (args, kwargs))
    result = operator(*args, **{**kwargs, **({"device": CPU} if target else {})})
    if is_download:
        return result

    def wrap(value):
        if not isinstance(value, torch.Tensor):
            return value
        is_in_place = operator._schema.is_mutable and id(value) in on_device
        return on_device[id(value)] if is_in_place else OnDevice(value)

    return tree_map(wrap, result)


class Factories(TorchDispatchMode):
    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        return dispatch(operator, args, kwargs or {})


class Literals(TorchFunctionMode):
    """These functions make their tensors below the dispatcher."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function in (torch.tensor, torch.as_tensor) and str(kwargs.get("device")) == "meta":
            return function(*args, **{**kwargs, "device": CPU}).to(DEVICE)
        if function is torch.Tensor.new_tensor and isinstance(args[0], OnDevice):
            return args[0].held.new_tensor(*args[1:], **kwargs).to(DEVICE)
        if function is torch.Tensor.__getitem__ and isinstance(args[1], tuple):
            index = tuple(
                torch.tensor(each) if isinstance(each, list) else each for each in args[1]
            )
            return function(args[0], index)
        return function(*args, **kwargs)


@contextmanager
def second_device():
    """Make it the device that mmengine picks. Gives the count of each kind of wait for it."""
    waits.clear()
    with (
        mock.patch("mmengine.device.utils.DEVICE", DEVICE.type),
        # Autocast does not know this device, so a step in bfloat16 runs in single precision.
        mock.patch("torch.autocast", return_value=nullcontext()),
        Factories(),
        Literals(),
    ):
        yield waits
