"""Each lesson's challenge comes out as its folded answer says."""

from tests.site.playing import Playground


def is_solved(own, racer=0, within=0.01):
    return own.auc(racer) > own.ceiling() - within


def steps_to_come_near(own):
    """Return how long each racer takes, to the nearest ten steps, up to 200."""
    near = [
        [is_solved(own.step(10), 0, 0.05), is_solved(own, 1, 0.05)] for _ in range(20)
    ]
    return [10 * (1 + [*racer, True].index(True)) for racer in zip(*near, strict=True)]


def test_04_only_a_second_sheet_defeats_fm(visit):
    own = Playground(visit("lessons/04_fm"))
    assert is_solved(own.choose("pattern", "scattered").step(150))
    assert own.choose("pattern", "triple").step(300).auc(0) < 0.56


def test_05_one_layer_learns_the_triple(visit):
    own = Playground(visit("lessons/05_deep")).size(0, "D", 1).size(0, "depth", 1)
    assert is_solved(own.step(220))
    assert own.auc(1) < 0.56


def test_06_only_both_halves_do_both_jobs(visit):
    own = Playground(visit("lessons/06_wide_deep")).step(200)
    assert own.chance(0, 1, 6) > 0.9
    assert own.auc(0, hidden=True) < 0.5
    assert 0.3 < own.chance(1, 1, 6) < 0.75
    own.choose("model", "Wide & Deep").step(200)
    assert own.chance(0, 1, 6) > 0.83
    assert 0.83 < own.auc(0, hidden=True) < own.auc(1, hidden=True)


def test_07_each_half_has_a_pattern_that_holds_it_back(visit):
    own = Playground(visit("lessons/07_deepfm"))
    own.figure.get_by_text("Settings").click()
    for _ in range(3):
        both, deep = steps_to_come_near(own)
        assert 1.5 * both <= deep <= 3 * both
        own.button("Draw other rows").click()
    both, fm = steps_to_come_near(own.choose("against", "FM"))
    assert abs(both - fm) <= 20
    assert is_solved(own.choose("pattern", "triple").step(100), within=0.05)
    assert own.auc(1) < 0.56


def test_08_a_cross_layer_makes_tables_of_rank_two(visit):
    own = Playground(visit("lessons/08_dcn"))
    assert is_solved(own.step(200))
    assert is_solved(own.choose("pattern", "low rank").step(200))
    own.choose("pattern", "scattered").step(500)
    assert is_solved(own, 1)
    assert not is_solved(own, 0, 0.05)


def test_09_depth_and_not_width_raises_the_order(visit):
    own = Playground(visit("lessons/09_cin"))
    wide = own.size(0, "D", 8).step(200).weights(0)
    assert own.auc(0) < 0.56
    assert is_solved(own.size(0, "D", 1).size(0, "depth", 2).step(150))
    assert own.weights(0) < wide


def test_10_the_cin_buys_a_head_start(visit):
    own = Playground(visit("lessons/10_xdeepfm")).step(40)
    assert own.auc(0) > max(0.85, own.auc(1) + 0.1)
    assert is_solved(own.step(110), 0)
    assert is_solved(own, 1)
