from goldsuite.dialtest.forecast import Forecast, traits
from goldsuite.dialtest.variants import SeedEdit, Variant, VariantTrial
from tests.support import dialtest


def inserted(genre, word, after_slot, gini=0.1):
    text = f"play {genre} for me"
    seed = dialtest.seed(genre, dialtest.wording(f"play [{genre}](genre) for me"))
    rewrite = seed.wording.inserted(text.index("for" if after_slot else "me"), word)
    variant = Variant(seed.seed, rewrite, ("insert",), (SeedEdit("insert", word, rewrite),))
    return traits(VariantTrial(seed, (), gini), variant)


def test_a_place_that_broke_other_seeds_is_forecast_for_a_new_seed_and_edit():
    forecast = Forecast()
    for genre in ("jazz", "rock", "folk", "soul", "funk"):
        forecast.learn(inserted(genre, "just", after_slot=True), 1)
        forecast.learn(inserted(genre, "just", after_slot=False), 0)
    assert forecast.doubt(inserted("blues", "frankly", after_slot=True)) > 0.7
    assert forecast.doubt(inserted("blues", "maybe", after_slot=False)) < 0.3


def test_impurity_is_heeded_as_far_as_it_has_foretold_failures():
    forecast = Forecast()
    for number in range(20):
        gini, doubt = (0.3, 1) if number % 2 else (0.0001, 0)
        forecast.learn(inserted(f"g{number}", "just", True, gini), doubt)
    unsure, sure = (forecast.doubt(inserted("new", "just", True, gini)) for gini in (0.2, 0.0002))
    assert unsure > 0.7 > 0.3 > sure
