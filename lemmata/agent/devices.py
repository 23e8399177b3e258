"""The hardware that networks run on."""

import contextlib
from collections.abc import Iterator

import torch

# Only torch's own allocator has an error class for it. These are CUDA's, cuBLAS's and the CPU's.
_SIGNS_OF_NO_MEMORY = ("out of memory", "ALLOC_FAILED", "can't allocate memory")


def count_gpus() -> int:
    return torch.cuda.device_count() if torch.cuda.is_available() else 0


def best_device() -> torch.device:
    """Where networks go. From then on this process keeps attention away from cuDNN.

    On an H100 or a B200 torch prefers cuDNN, which builds a plan for each exact shape, and nearly
    every batch of ours has new shapes. Torch's other kernels take any shape as it comes.
    """
    if not count_gpus():
        return torch.device("cpu")
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda")


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or (
        isinstance(error, RuntimeError) and any(sign in str(error) for sign in _SIGNS_OF_NO_MEMORY)
    )


@contextlib.contextmanager
def needing_room(device: torch.device, purpose: str) -> Iterator[None]:
    """Turns torch's ways of running out of memory into one `MemoryError`."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        if device.type == "cpu":
            raise MemoryError(f"this machine has no memory left for {purpose}") from error
        raise MemoryError(
            f"the GPU has no memory left for {purpose}. See what holds it with nvidia-smi, run "
            "fewer workers on it, or choose another with CUDA_VISIBLE_DEVICES"
        ) from error


def best_precision() -> str:
    """bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if count_gpus():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"


def use_gpu(number: int) -> None:
    """Agents made from now on go to this GPU, counted round those that are visible."""
    if count_gpus():
        torch.cuda.set_device(number % count_gpus())


def use_threads(count: int) -> None:
    torch.set_num_threads(count)
