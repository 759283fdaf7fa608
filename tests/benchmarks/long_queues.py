"""How the time for each token grows when the queue behind an ordinary rule is ten times as long."""

import time

from tests.engine.models import start
from tests.engine.queues.long_queues import LONG_QUEUES

SIZES = (20_000, 200_000)


def seconds_per_token(make, tokens):
    with start(make(tokens)) as simulation:
        began = time.process_time()
        simulation.finish()
        return (time.process_time() - began) / tokens


def main():
    print(f"Microseconds for a token, with {SIZES[0]:,} and {SIZES[1]:,} tokens:")
    for title, make in LONG_QUEUES.items():
        small, large = (seconds_per_token(make, tokens) for tokens in SIZES)
        print(f"  {title:<34}{1e6 * small:6.1f}{1e6 * large:6.1f}  {large / small:.1f} times", flush=True)


if __name__ == "__main__":
    main()
