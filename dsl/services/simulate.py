"""The share of each result of some expressions, over many trials."""

from contextlib import closing

from attrs import evolve, frozen

from ...runtime.errors import RuleError
from ...runtime.machine.answers import Script, name_of
from ...runtime.play.batches import Trials, Workers
from ...runtime.play.simulation import MAX_TRIALS
from ..analysis.figures import Figures
from ..playing.running import seed_or_new
from .errors import BadRequestError, Failure, counted
from .odds import OddsResult, Progress, Questions, how_answered, result_of
from .packs import Rules

__all__ = ["MAX_TRIALS", "Workers"]

_LOST_A_WORKER = "A worker process died, perhaps short of memory, so this one played its trials and the rest"


@frozen(kw_only=True)
class SimulateRequest(Questions):
    trials: int = 10_000
    seed: int | None = None


def simulate(
    rules: Rules, request: SimulateRequest, progress: Progress | None = None, workers: Workers | None = None
) -> OddsResult:
    """Its progress is the number of trials. Stopped too soon, it has no figures."""
    if not 1 <= request.trials <= MAX_TRIALS:
        raise BadRequestError(f"trials must be from 1 to {MAX_TRIALS:,}")
    queries, script, seed = (
        request.queries(),
        Script(request.choose, request.prefer),
        seed_or_new(request.seed),
    )
    keys = [rules.procedure(query.text, query.given, request.tactics) for query in queries]
    played = Trials(rules.game_apart(), script, keys, seed, request.trials)
    try:
        with closing(played.run(workers)) as batches:
            for _ in batches:
                if progress and progress(played.done):
                    break
    except RuleError as error:
        raise Failure.of(
            error, f"A trial failed. To watch it, use `run` with --seed {error.seed}", seed=seed
        ) from None
    if not all(played.counts):
        return OddsResult((), (), (), is_stopped=True)
    figures = list(map(Figures.sampled, queries, played.counts))
    done = min(found.trials for found in figures)
    is_stopped = done < request.trials
    notes = [
        _extent(figures, done, request.trials, seed),
        *how_answered(request, script, played.simulator.tactics, map(name_of, played.simulator.defaulted)),
    ]
    result = result_of(figures, notes, script, is_stopped, trials=done, seed=seed, interrupted=is_stopped)
    return evolve(result, warnings=(*result.warnings, _LOST_A_WORKER)) if played.has_lost_a_worker else result


def _extent(figures: list[Figures], done: int, wanted: int, seed: int) -> str:
    early = f" of {wanted:,}, stopped early" if done < wanted else ""
    if len(figures) == 1:
        return f"{counted(done, 'trial')}{early}, with seed {seed}."
    widest = max(high - low for found in figures for low, high in map(found.interval, found.chances))
    width = f"The 95% interval of a chance is at most {widest:.2%} wide."
    return f"{counted(done, 'trial')} each{early}, with seed {seed}. {width}"
