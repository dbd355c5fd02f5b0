import math
from functools import partial

import pytest
from giron.server.batching import Batcher
from giron.server.scheduler import Scheduler
from hypothesis import given
from hypothesis import strategies as st
from serving import eventually


class Job:
    deferred = added = False

    def __init__(self, steps, has_backlog=False):
        self.steps, self.has_backlog, self.taken = steps, has_backlog, 0

    @property
    def over(self):
        return self.taken == self.steps

    def step(self):
        self.taken += 1

    @property
    def needs_models(self):
        return not self.over

    @property
    def is_due(self):
        return not self.deferred and self.may_step()


class Inverter:
    def __init__(self):
        self.batches = []

    def invert(self, numbers):
        self.batches.append(numbers)
        return [1 / number for number in numbers]


def run(finite, endless):
    """Until the first is over. No job is due before the scheduler has them all."""
    scheduler, jobs = Scheduler(Batcher(), places=9), [finite, *endless]
    for job in jobs:
        job.may_step = lambda: all(other.added for other in jobs) and not finite.over
        scheduler.add(job)
    for job in jobs:
        job.added = True
    eventually(lambda: finite.over)
    scheduler.close(0)


def test_an_endless_job_starves_no_other():
    run(Job(5), [endless := Job(math.inf)])
    assert endless.taken == pytest.approx(5, abs=1)


def test_backlogs_share_one_place_in_each_round():
    run(Job(30), backlogs := [Job(math.inf, has_backlog=True) for _ in range(3)])
    assert [job.taken for job in backlogs] == pytest.approx([10] * 3, abs=1)


@given(st.lists(st.lists(st.lists(st.integers(1, 99), min_size=1, max_size=3), max_size=3), min_size=1, max_size=5))
def test_calls_are_joined_and_each_gets_its_own_answer(meetings):
    batcher, model, answers = Batcher(), Inverter(), {}
    shared = batcher.joined(model, "invert")

    def step(index):
        answers[index] = [shared.invert(call) for call in meetings[index]]

    batcher.run([partial(step, index) for index in range(len(meetings))])
    batcher.rest()
    assert answers == {index: [[1 / n for n in call] for call in calls] for index, calls in enumerate(meetings)}
    assert len(model.batches) == max(map(len, meetings))


def test_a_call_that_fails_harms_no_other_in_its_batch():
    batcher, outcomes = Batcher(), {}
    shared = batcher.joined(Inverter(), "invert")

    def step(number):
        try:
            outcomes[number] = shared.invert([number])
        except ZeroDivisionError:
            outcomes[number] = "failed"

    batcher.run([partial(step, number) for number in (2, 0, 4)])
    assert outcomes == {2: [0.5], 0: "failed", 4: [0.25]}
