from tuios_py.e2e.chaos import Chaos


def test_a_short_chaos_run(box):
    chaos = Chaos(box, seed=28)
    for _ in range(6):
        chaos.play_round()
    chaos.finish()
    assert len(chaos.faults) == 6, "this seed no longer tries every fault"
