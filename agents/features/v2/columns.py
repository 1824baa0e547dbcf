"""The columns that version 2 adds after those of version 1."""

from rummy500.agents.features.columns import Column, Columns
from rummy500.agents.features.v1.columns import CARDS, FEW, POINTS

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
)

RULE_COLUMNS = Columns(
    Column("top_must_be_laid", "`top_must_be_laid`."),
    Column("top_only", "`top_only`."),
    Column("aces_high", "`aces` is `high`."),
    Column("aces_low", "`aces` is `low`."),
    Column("dealt", "`hand_size`.", CARDS),
)

CONTEXT_COLUMNS = Columns(
    Column("last_discard_points", "Points of the seat's latest discard.", 10),
    Column("in_pile", "Its discards that are still in the pile.", CARDS),
    Column("is_next", "It moves next."),
)
