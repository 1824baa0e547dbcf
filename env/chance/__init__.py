"""The game with chance as a player, who chooses every card. OpenSpiel needs it in that form."""
