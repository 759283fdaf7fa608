"""The time of a frame on the floor plan, with over 500 tokens moving. Give it a screen: QT_QPA_PLATFORM=xcb.

A frame is all that the window's thread does from one move of the run to the next, in processor time.
"""

import tempfile
from pathlib import Path

from PySide6.QtGui import QImage

from modeler.engine.simulation import IS_COMPILED
from modeler.ui.floor.actions import FloorActions
from modeler.ui.floor.overlay import FloorOverlay
from modeler.ui.shell.window import FLOOR_VIEW
from tests.benchmarks.running import watch_frames
from tests.engine.models import block, model, sink
from tests.ui.running import go_to, load, spin
from tests.ui.scratch import scratch_window

ACROSS, DOWN = 8, 5


def hall(move, picture, **fields):
    """Forty places on a grid of paths, and closed loops in which each token makes one move after another."""
    places = [{"name": f"{x}.{y}", "at": [20 * x, 20 * y]} for x in range(ACROSS) for y in range(DOWN)]
    paths = [{"from": f"{x}.{y}", "to": f"{x + 1}.{y}"} for x in range(ACROSS - 1) for y in range(DOWN)]
    paths += [{"from": f"{x}.{y}", "to": f"{x}.{y + 1}"} for x in range(ACROSS) for y in range(DOWN - 1)]
    labels = {"kind": "floor(uniform(0, 4))"}
    lines = [
        [block("source", f"In {y}", population=104, place=f"0.{y}", labels=labels), *move(y), sink(f"Out {y}")]
        for y in range(DOWN)
    ]
    looks = {"token_icon": "box", "colour_by": "kind", "floor_picture": {"file": picture, "width": 160}}
    return model(*lines, places=places, paths=paths, run={"until": 1e7}, **looks, **fields)


def trips(y, **how):
    goals = f"{ACROSS - 1}.{(y + 2) % DOWN}", f"0.{y}"
    return [block("transport", f"To {goal}", to=goal, speed="uniform(5, 15)", **how) for goal in goals]


def belt(y):
    return [block("conveyor", f"Belt {y}", length=140, speed=10, item_length=1.2, from_=f"0.{y}", to=f"7.{y}")]


def main():
    with scratch_window() as window, tempfile.TemporaryDirectory() as folder:
        image = QImage(3000, 1800, QImage.Format.Format_RGB32)
        image.fill(0xFFF4F4F0)
        image.save(picture := str(Path(folder, "floor.png")))
        carts = [{"name": "Cart", "units": 520, "speed": 10, "home": "0.0"}]
        models = {
            "on their own": hall(trips, picture),
            "on conveyors": hall(belt, picture),
            "each on a cart": hall(lambda y: trips(y, by="Cart"), picture, resources=carts),
        }
        print(f"engine {'compiled' if IS_COMPILED else 'interpreted'}")
        for title, data in models.items():
            runner = load(window, data)
            window.show_view(FLOOR_VIEW)
            go_to(window, 100)
            for shows_heat in (False, True):
                window.part(FloorActions).heat.setChecked(shows_heat)
                runner.run()
                spin(0.5)
                text = watch_frames(runner, runner.moved)[1]
                scene = window.part(FloorOverlay).frames.scene
                moving = sum(bool(each.token) for each in scene.movers) + sum(map(len, scene.items.values()))
                print(f"{moving} tokens {title:15} {'heat map' if shows_heat else '':8} {text}")
            runner.reset()


if __name__ == "__main__":
    main()
