"""Checks a GPU's results against the CPU's, and prints its throughput and utilisation.

Without a GPU it does so for the CPU's fast kernels. It exits 1 if any result differs.

examples:
  lemmata device
  CUDA_VISIBLE_DEVICES=3 lemmata device --agent outputs/nat
"""

import argparse
import sys

from lemmata._peano import InputError
from lemmata.agent.settings import MAX_TRAIN_PROCESSES, PORTABLE_NETWORK, Shape
from lemmata.cli.options import (
    add_agent_options,
    load_theory_and_agent,
    seconds,
    whole_number,
)

# The paper's size and the default one, each with the tokens of a batch.
_FOR_A_GPU = Shape(8, 6, 288, PORTABLE_NETWORK), 32_768
_FOR_A_CPU = Shape(2, 2, 64, PORTABLE_NETWORK), 3072


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_agent_options(parser)
    add("--seconds", type=seconds, default=10.0, help="for each rate (default: %(default)s)")
    add(
        "--batch-size",
        type=whole_number(1, 2**24),
        metavar="TOKENS",
        help=f"of a training step (default: {_FOR_A_GPU[1]}, or {_FOR_A_CPU[1]} without a GPU)",
    )
    add(
        "--processes",
        type=whole_number(1, MAX_TRAIN_PROCESSES),
        metavar="N",
        help="that train together (default: one for each GPU)",
    )


def run(options: argparse.Namespace) -> int:
    if options.theory is None and options.agent is None:
        options.theory = "nat-mul"
    theory, agent = load_theory_and_agent(options)

    import torch

    from lemmata.agent.agent import Agent
    from lemmata.agent.devices import best_precision, count_gpus
    from lemmata.device import agreement, throughput
    from lemmata.device.workload import Workload

    gpus, precision = count_gpus(), best_precision()
    shape, batch = _FOR_A_GPU if gpus else _FOR_A_CPU
    if agent is None:
        agent = Agent.create(theory, ["hard"], shape, options.seed)
    else:
        # A portable network may be tried on another theory than its own.
        agent = Agent(theory, agent.labels, agent.network)
    if agent.network is None:
        raise InputError(f"{options.agent} is the uniform agent, which has no network to run")
    shape, workload = agent.network.shape, Workload.of(theory, options.seed)
    batch, processes = options.batch_size or batch, options.processes or max(gpus, 1)

    device = f"{torch.cuda.get_device_name()}, of {gpus}" if gpus else "the CPU; torch sees no GPU"
    print(f"Device: {device} (torch {torch.__version__})")
    print(f"Network: {shape.n_layer} layers of width {shape.n_embd}, on {theory.name}")
    print(f"Attention in {precision}: {agreement.attention_kernel(agent, workload, precision)}")

    print(f"\n{'Against the CPU':36}{'error':>10}{'limit':>10}", flush=True)
    comparisons = list(agreement.compare(agent, workload, sorted({"fp32", precision})[::-1]))
    if processes > 1:
        comparisons.append(agreement.compare_shared_training(agent, workload, processes))
    for each in comparisons:
        subject, verdict = f"{each.subject}, {each.precision}", "ok" if each.holds() else "DIFFERS"
        print(f"{subject:36}{each.error:10.1e}{each.limit:10.0e}  {verdict}")
    if not all(each.holds() for each in comparisons):
        print("error: the device's results differ from the CPU's", file=sys.stderr)
        return 1

    print(f"\n{f'Throughput in {precision}':36}{'a second':>10}  utilisation", flush=True)
    for rate in throughput.rates(agent, workload, precision, batch, processes, options.seconds):
        share = "unknown" if rate.utilisation is None else f"{rate.utilisation:.0%}"
        print(f"{rate.subject:36}{rate.per_second:10,.0f}  {share:>11}", flush=True)
    return 0
