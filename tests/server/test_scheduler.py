import math

from giron.server.scheduler import Scheduler


class Job:
    is_due = True

    def __init__(self, steps):
        self.steps, self.over, self.abandoned = steps, False, False

    def step(self):
        self.steps -= 1
        self.over = self.steps == 0

    def abandon(self):
        self.abandoned = True


def test_an_endless_job_starves_no_other_and_is_abandoned_at_the_end():
    scheduler, endless, short = Scheduler(), Job(math.inf), Job(5)
    scheduler.add(endless)
    scheduler.add(short)
    scheduler.close(patience=1)
    assert (short.over, short.abandoned, endless.abandoned) == (True, False, True)
