"""``python -m benchmarks NAME``. Each prints its figures as JSON."""

import typer

from benchmarks import (
    accuracy,
    bot_games,
    calibration,
    computer,
    corrections,
    hands,
    history,
    levels,
    live,
    scaling,
    slips,
    soak,
    speed,
    verdict,
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    accuracy.scenes,
    accuracy.photos,
    accuracy.films,
    accuracy.demo,
    verdict.verdict,
    hands.hands,
    hands.hand_photos,
    bot_games.bots,
    calibration.calibration,
    slips.slips,
    corrections.corrections,
    levels.levels,
    computer.computer,
    speed.speed,
    live.live,
    soak.soak,
    history.history,
    scaling.scaling,
):
    app.command()(command)

if __name__ == "__main__":
    app()
