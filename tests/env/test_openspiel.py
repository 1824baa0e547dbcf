"""The OpenSpiel game, as OpenSpiel's own tests and algorithms use it."""

import copy
import pickle
import random
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import rl_environment  # noqa: E402
from open_spiel.python.algorithms import ismcts, mcts, outcome_sampling_mccfr  # noqa: E402
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation  # noqa: E402

import rummy500.env.openspiel  # noqa: E402, F401
from rummy500.agents import load_agent  # noqa: E402
from rummy500.env import Game, IllegalActionError, Rules, Rummy500Error, action_id, observation_layout  # noqa: E402
from rummy500.env.rules import PRESETS  # noqa: E402

CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"] + ["*"]
SHORT = "hand_size=20,reshuffles=0"  # The stock is small, so even random play ends soon.


def load(parameters=""):
    return pyspiel.load_game(f"rummy500({parameters})")


def states(game, seed, stock_share=0.7):
    """One state, as it goes through an episode. Drawing mostly from the stock leads to reshuffles."""
    generator, state = random.Random(seed), game.new_initial_state()
    while not state.is_terminal():
        yield state
        legal = state.legal_actions()
        if state.is_chance_node():
            state.apply_action(generator.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        else:
            state.apply_action(0 if 0 in legal and generator.random() < stock_share else generator.choice(legal))
    yield state


def after(game, *steps):
    """Each step is some cards of chance, or a move."""
    state = game.new_initial_state()
    for step in steps:
        for action in map(CARDS.index, step.split()) if state.is_chance_node() else [action_id(step)]:
            state.apply_action(action)
    return state


def seen_by(state, player):
    return state.information_state_string(player), state.observation_string(player), state.observation_tensor(player)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("preset", PRESETS)
def test_openspiels_own_test_passes(preset, players):
    pyspiel.random_sim_test(load(f"preset={preset},players={players}"), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("reward", ["win", "points", "margin"])
def test_openspiels_own_test_passes_on_a_match(reward):
    game = load(f"episode=match,reward={reward},players=4,hand_size=12,reshuffles=0,stall_turns=2,max_rounds=2")
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_cards_of_a_game_give_the_same_match(preset):
    rules = Rules.load(preset, 3, target=150)
    game, svaer = Game(rules, seed=4), load_agent("svaer", seed=0)
    state = load(f"preset={preset},players=3,target=150,episode=match,reward=points").new_initial_state()
    while not game.over:
        position, mover = game.position(), game.current_player
        if state.is_chance_node():
            hands = position["hands"][mover:] + position["hands"][:mover]
            for card in [*(card for hand in hands for card in hand), *position["pile"]]:
                state.apply_action(CARDS.index(card))
        assert (state.current_player(), state.legal_actions()) == (mover, game.legal_actions())
        assert state.observation_tensor(0) == game.view(0).observe()[0].tolist()
        assert state.view().history == game.view().history and state.returns() == [0, 0, 0]
        action = svaer.act(game.view())
        game.apply(action)
        state.apply_action(action)
        if action == 0 and position["stock"]:
            stock = Counter(position["stock"])
            chances = {CARDS[card]: chance for card, chance in state.chance_outcomes()}
            assert chances == {card: copies / stock.total() for card, copies in stock.items()}
            state.apply_action(CARDS.index(position["stock"][-1]))
    assert len(game.round_scores) > 1 and state.is_terminal() and state.returns() == game.scores


def test_parameters_default_to_the_presets_rules():
    assert (load().rules, load().episode, load().reward) == (Rules(), "round", "margin")
    assert load("episode=match").reward == "win"
    assert load("preset=pagat,players=5").rules == Rules.load("pagat", 5)
    as_danish = load("preset=pagat,closing_discard=true,aces=high,hand_size=7")  # Two equal OpenSpiel's defaults.
    assert as_danish.rules == Rules.load("pagat", closing_discard=True, aces="high", hand_size=7)
    assert pyspiel.load_game(str(as_danish)).rules == as_danish.rules
    assert pyspiel.load_game("rummy500", as_danish.rules.to_dict()).rules == as_danish.rules


@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        ("preset=dansh", Rummy500Error, "Did you mean 'danish'"),
        ("players=9", Rummy500Error, "from 2 to 8"),
        ("hand_size=30", Rummy500Error, "leave no stock"),
        ("episode=game", Rummy500Error, "match, round"),
        ("colour=red", pyspiel.SpielError, "Unknown parameter"),
        ("wrap=1", pyspiel.SpielError, "Wrong type"),
    ],
)
def test_bad_parameters(parameters, error, message):
    with pytest.raises(error, match=message):
        load(parameters)


def test_the_largest_rules_have_bounds_that_fit():
    game = load("episode=match,reward=points,decks=2,reshuffles=100,stall_turns=1000,max_rounds=1000,pile_penalty=1000")
    assert 0 < game.max_game_length() < game.max_move_number() and game.max_utility() > 0


@pytest.mark.parametrize(
    ("steps", "action"),
    [
        (["AC"], 0),
        (["AC"], 53),
        (["AC 2C 3C 4C 5C"], action_id("discard AC")),
        (["AC 2C 3C 4C 5C"], 1099),
        (["AC 2C 3C 4C 5C"], -5),
        (["AC 2C 3C 4C 5C", "draw top"], 0),
        (["AC 2C 3C 4C 5C", "draw stock"], CARDS.index("5C")),
    ],
)
def test_an_illegal_action_raises_and_changes_nothing(steps, action):
    state = after(load("hand_size=2"), *steps)
    before = state.history(), str(state), seen_by(state, 0), state.legal_actions()
    with pytest.raises(IllegalActionError):
        state.apply_action(action)
    assert (state.history(), str(state), seen_by(state, 0), state.legal_actions()) == before


def test_an_information_state_recalls_what_the_observation_forgets():
    game = load("hand_size=2")
    one = after(game, "AC 2C 3C 4C 5C", "draw stock", "9H")
    other = after(game, "AC 9H 3C 4C 5C", "draw stock", "2C")
    lines = ["seat 0", "round 1, totals 0 0", "hand AC 2C", "pile 5C", "0 draw stock", "gets 9H"]
    assert one.information_state_string(0).splitlines() == lines
    assert one.observation_tensor(0) == other.observation_tensor(0)
    assert one.information_state_string(0) != other.information_state_string(0)
    assert seen_by(one, 1) == seen_by(other, 1)


@pytest.mark.parametrize("preset", PRESETS)
def test_an_information_state_grows_and_never_holds_a_hidden_card(preset):
    public = pyspiel.IIGObservationType(perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE)
    game = load(f"preset={preset},players=3")
    observer = make_observation(game, public)
    shown, own, earlier, hidden = set(), set(), "", 0
    for state in states(game, seed=1):
        if not state.is_chance_node():
            position = state.to_game(0).position()
            shown |= {*position["pile"], *(card[-2:] for meld in position["melds"] for card in meld["cards"])}
            own |= set(position["hands"][1])
            hidden += len(set(position["hands"][0]) - shown - own)
        text = state.information_state_string(1)
        assert text.startswith(earlier)
        assert set(re.findall(r"\b[A2-9TJQK][CDHS]\b", text)) <= shown | own
        assert set(re.findall(r"\b[A2-9TJQK][CDHS]\b", observer.string_from(state, 1))) <= shown
        earlier = text
    assert hidden > 100


@pytest.mark.parametrize(
    "parameters",
    [
        *(f"preset={preset},players=3" for preset in PRESETS),
        "preset=pagat,players=5",
        "preset=wikibooks,players=6,jokers=4,hand_size=15",
        "decks=2,jokers=4,players=4,hand_size=24,reshuffles=8",
        "episode=match,max_rounds=2,hand_size=22",
    ],
)
def test_a_resample_cannot_be_told_apart_by_its_seat(parameters):
    game, generator = load(parameters), random.Random(0)
    tried = changed = 0
    for state in states(game, seed=2):
        if generator.random() < 0.08 or state.is_terminal():
            player = generator.randrange(game.num_players())
            guess = state.resample_from_infostate(player, generator.random)
            assert seen_by(guess, player) == seen_by(state, player)
            assert [step.player for step in guess.full_history()] == [step.player for step in state.full_history()]
            if state.current_player() == player:
                assert guess.legal_actions() == state.legal_actions()
            # A resample that read a hidden card would differ between the two.
            again = [each.resample_from_infostate(player, lambda: 0.5).history() for each in (state, guess)]
            assert again[0] == again[1]
            tried += 1
            changed += guess.history() != state.history()
    assert changed > tried / 2


def test_a_resample_places_shown_cards_in_time_and_the_others_evenly():
    turns = ["draw stock", "6C", "discard 6C", "draw stock", "7C", "discard 3C", "draw stock", "8C", "discard 8C"]
    state = after(load("hand_size=2,jokers=0"), "AC 2C 3C 4C 5C", *turns, "draw stock", "9C")
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    histories = [state.resample_from_infostate(0, sampler).history() for _ in range(300)]
    places = Counter([history[place] for place in (2, 3, 9)].index(CARDS.index("3C")) for history in histories)
    assert [places[place] for place in range(3)] == pytest.approx([100] * 3, abs=30)
    last_draws = Counter(CARDS[history[-1]] for history in histories)
    assert len(last_draws) > 40 and not last_draws.keys() & {"AC", "2C", "3C", "5C", "6C", "8C"}


def test_a_resample_holds_the_copy_that_lifted_a_ban():
    state = after(load("preset=pagat,hand_size=2,decks=2"), "5C 2C 3C 4C 5C", "draw top", "discard 5C")
    for seed in range(5):
        assert "5C" in state.resample_from_infostate(1, random.Random(seed).random).view(0).hand


def test_a_penalty_that_the_moves_do_not_tell_is_recalled():
    game = load("preset=wikibooks,hand_size=3,decks=2")
    turns = ["draw stock", "6C", "discard 6C", "draw stock", "7C", "discard 7C", "draw pile", "meld 5C 6C 7C"]
    paid, spared = (after(game, f"{card} 9H KS 2D 2H JS 5C", *turns) for card in ("AD", "6C"))
    assert paid.information_state_string(1) == spared.information_state_string(1) + "\n0 pays the penalty"
    for state in (paid, spared):
        assert seen_by(state.resample_from_infostate(1, lambda: 0.5), 1) == seen_by(state, 1)


def test_outcome_sampling_mccfr_runs():
    game = load(SHORT)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(game)
    solver.iteration()
    state = next(state for state in states(game, seed=0) if not state.is_chance_node())
    assert sum(solver.average_policy().action_probabilities(state).values()) == pytest.approx(1)


def test_ismcts_finds_the_way_out():
    game, generator = load("preset=swedish,hand_size=2,reshuffles=0,going_out_bonus=500"), np.random.RandomState(0)
    state = after(game, "AC 2C 9D KH 7S", "draw stock", "3C")
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, generator, 4), 10, 30, random_state=generator)
    assert bot.step(state) == action_id("meld AC 2C 3C")


def test_rl_environment_and_observers():
    game = load(SHORT)
    environment = rl_environment.Environment(game, seed=0)
    step = environment.reset()
    while not step.last():
        step = environment.step(step.observations["legal_actions"][step.current_player()][:1])
    assert step.rewards[0] == -step.rewards[1] != 0
    state, observer = environment.get_state, make_observation(game)
    observer.set_from(state, 1)
    assert observer.tensor.tolist() == step.observations["info_state"][1]
    assert list(observer.dict) == list(observation_layout(2)) and observer.dict["hand"].sum() == len(state.view(1).hand)
    assert make_observation(game, INFO_STATE_OBS_TYPE).string_from(state, 1) == state.information_state_string(1)
    every_hand = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.ALL_PLAYERS)
    assert make_observation(game, every_hand) is None


@pytest.mark.parametrize(
    "copied",
    [
        copy.copy,
        copy.deepcopy,
        lambda state: state.clone(),
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(state.get_game(), state))[1],
    ],
)
def test_a_copy_goes_its_own_way(copied):
    state = after(load("preset=pagat,hand_size=2"), "AC 2C 3C 4C 5C", "draw stock")
    before = str(state), state.chance_outcomes()
    twin = copied(state)
    assert (twin.history(), seen_by(twin, 0)) == (state.history(), seen_by(state, 0))
    twin.apply_action(CARDS.index("9H"))
    assert twin.view().hand == ["AC", "2C", "9H"] and (str(state), state.chance_outcomes()) == before


@pytest.mark.slow
def test_another_process_needs_no_import_to_unpickle():
    state = after(load("hand_size=2"), "AC 2C 3C 4C 5C")
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).view().hand)"
    done = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(state), capture_output=True, check=True)
    assert done.stdout.strip() == b"['AC', '2C']" and not done.stderr
