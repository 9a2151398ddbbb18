"""Every recorded study, with the trials that the book needs from it."""

from ctrviz.studies import contests, rankings, sweeps, timings
from ctrviz.studies.clicks import CLICKS
from ctrviz.studies.study import Plan, Study

STUDIES: dict[str, tuple[Study, Plan]] = {
    "clicks": (
        CLICKS,
        [sweeps.sweep_trials, contests.fixed_trials, contests.final_trials],
    ),
    "rankings": (rankings.RANKINGS, [rankings.fixed_trials, rankings.final_trials]),
    "timings": (timings.TIMINGS, [timings.all_trials]),
}
