"""The hardware that networks run on."""

import torch


def count_gpus() -> int:
    return torch.cuda.device_count() if torch.cuda.is_available() else 0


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
