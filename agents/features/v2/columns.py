"""What each column of version 2 means. Its rows are put together at the end, from groups of columns."""

from rummy500.agents.features.feature_set import Column, Columns
from rummy500.agents.features.v1.columns import CARDS, FEW, POINTS
from rummy500.agents.features.v1.columns import CONTEXT_COLUMNS as BASIC_CONTEXT_COLUMNS
from rummy500.agents.features.v1.columns import MOVE_COLUMNS as BASIC_MOVE_COLUMNS
from rummy500.agents.features.v1.columns import STATE_COLUMNS as BASIC_STATE_COLUMNS

GAIN = 0.25
STAKE = 0.1

# What could come of a hand and the table. Each move has these for what it leaves, and the state for how things stand.
PROSPECT_COLUMNS = Columns(
    Column("draw_gain", "Expected points that a card from the stock would add to the plan.", 10),
    Column("draw_helps", "The chance that it would add any.", 1 / FEW),
    Column("draw_opens", "The chance that it would make a new meld.", 1 / FEW),
    Column("draw_goes_out", "The chance that the plan would then leave at most one card.", 1 / FEW),
    Column("draw_leaves_two", "The chance that it would leave two."),
    Column("draw_leaves_three", "The chance that it would leave three."),
    Column("later_pile", "The hand and the pile, with any discard on it, hold a meld."),
    Column("later_pile_gain", "Points that this pile would add to the plan.", POINTS),
    Column("later_pile_burden", "Points that it would add to what the plan leaves.", POINTS),
    Column("later_pile_fed", "Expected cards in the others' hands that would meld with the hand and that pile.", FEW),
    Column("later_pile_drawn", "The chance that a card from the stock would.", 1 / FEW),
    Column("fit_chance", "The chance that a card from the stock could be laid off or swapped.", 1 / FEW),
    Column("next_fits", "Expected cards in the next seat's hand that could."),
    Column("next_fits_share", "The same, as a share of its hand."),
    Column("next_takes", "Rough chance that the next seat's hand and that pile hold a meld."),
    Column("next_takes_points", "That chance, times the pile's points.", POINTS),
    Column("next_takes_melded", "Expected points of the melds of its hidden cards with that pile.", POINTS),
    Column("chance_if_ended", "A formula's chance of winning the match, if the round ended with this hand held."),
    Column("gain_if_ended", "That chance, less the one before the round.", GAIN),
    Column("gain_if_caught", "The same, if the next seat went out by laying its hand.", GAIN),
    Column("gain_if_out", "The same, if the mover laid its plan and was rid of the rest.", GAIN),
    Column("out_ends_match", "The chance that the match would then be over."),
    Column("reply_points", "Points of the plan of the next seat's known cards.", POINTS),
    Column("reply_few", "2 / (the cards that it would then hold + 2)."),
    Column("reply_top_few", "The same, if it took the top card."),
    Column("reply_pile_few", "The same, if it took the pile."),
    Column("reply_pile_burden", "Points that the pile would add to what that plan leaves.", POINTS),
    Column("reply_goes_out", "One of those three plans leaves it at most one card."),
)

STANDING_COLUMNS = Columns(
    Column("own_stake", "What 25 points more would add to the formula's chance.", STAKE),
    Column("next_stake", "What 25 points more for the next seat would take from it.", STAKE),
    Column("own_start_gap", "Points that the mover lacked of the target before the round, at most 1,000.", 250),
    Column("rival_start_gap", "The same for the best of the others.", 250),
    Column("next_gap", "Points that the next seat would lack if the round ended now, at most 1,000.", 250),
    Column("begins_next", "The mover begins the next round."),
    Column("next_hidden_few", "1 / (the next seat's cards that nobody has seen + 1)."),
    Column("next_draw_gain", "`draw_gain` for the plan of its known cards.", 10),
    Column("next_draw_goes_out", "Rough chance that it could then go out.", 1 / FEW),
)

# The critic alone sees these: the change in the formula's chance over the round, with every seat's true hand.
TRUTH_COLUMNS = Columns(
    Column("ended", "If the round ended now.", GAIN),
    Column("mover_out", "If the mover laid its plan and was rid of the rest.", GAIN),
    Column("next_out", "If the mover laid its plan, and the next seat went out.", GAIN),
    Column("all_laid", "If all laid their plans and kept the rest.", GAIN),
    Column("played_on", "If all laid their plans, and the round went on.", GAIN),
)

RULE_COLUMNS = Columns(
    Column("top_must_be_laid", "`top_must_be_laid`."),
    Column("top_only", "`top_only`."),
    Column("aces_high", "`aces` is `high`."),
    Column("aces_low", "`aces` is `low`."),
    Column("dealt", "`hand_size`.", CARDS),
)

# What the belief reads about the order of a seat's discards.
ORDER_COLUMNS = Columns(
    Column("last_discard_points", "Points of the seat's latest discard.", 10),
    Column("in_pile", "Its discards that are still in the pile.", CARDS),
    Column("is_next", "It moves next."),
)

# The basic groups are version 1's whole rows.
MOVE_COLUMNS = Columns(basic=BASIC_MOVE_COLUMNS, prospects=PROSPECT_COLUMNS)
STATE_COLUMNS = Columns(
    basic=BASIC_STATE_COLUMNS, prospects=PROSPECT_COLUMNS, rules=RULE_COLUMNS, standing=STANDING_COLUMNS
)
CONTEXT_COLUMNS = Columns(basic=BASIC_CONTEXT_COLUMNS, order=ORDER_COLUMNS)
