"""The peer for the `ticks` benchmark: prints haxball-core's 11 v 11 ticks per CPU second.

haxball-core is flat disc physics, with no limbs, moves, referee or bots. It steps many
matches in one call, which keeps Python's own cost out of the figure. Needs Python 3.12
and `pip install haxball-core numpy`.
"""

import os
import statistics
import time

SIDE = 11
PITCHES = 256
TICKS = 600
ROUNDS = 5
# Random players change their minds four times a second.
HOLD = 15


def measure() -> float:
    """Steps every pitch with random inputs, and times only the steps."""
    # The library reads this as it loads.
    os.environ["RAYON_NUM_THREADS"] = "1"
    import numpy
    from haxball_core import VecEnv

    pitches = VecEnv(PITCHES, SIDE, SIDE, tick_skip=1)
    pitches.reset_all()
    random = numpy.random.default_rng(0)
    nanoseconds = 0
    for tick in range(TICKS):
        if tick % HOLD == 0:
            steering = random.integers(-1, 2, (PITCHES, 2 * SIDE, 2))
            kicking = random.random((PITCHES, 2 * SIDE, 1)) < 1 / 3
            inputs = numpy.concatenate([steering, kicking], axis=2)
        before = time.process_time_ns()
        pitches.physics_step(inputs)
        nanoseconds += time.process_time_ns() - before
    return PITCHES * TICKS * 1e9 / nanoseconds


if __name__ == "__main__":
    print(round(statistics.median(measure() for _ in range(ROUNDS))))
