import threading

from linreg_gui.threads import computed_once


class Slow:
    def __init__(self):
        self.started, self.may_end, self.runs = threading.Event(), threading.Event(), 0

    @computed_once
    def value(self):
        self.runs += 1
        self.started.set()
        return self.may_end.wait(10)


def test_threads_share_one_objects_value_and_do_not_wait_for_anothers():
    held, other = Slow(), Slow()
    askers = [threading.Thread(target=lambda: held.value) for _ in range(3)]
    for asker in askers:
        asker.start()
    held.started.wait(10)
    other.may_end.set()
    assert other.value
    held.may_end.set()
    for asker in askers:
        asker.join()
    assert (held.value, held.runs) == (True, 1)
