"""Casino War with a tie bet: the worked example of "Adding a game" in docs/architecture.md.

Each seat and the dealer get one card. Aces are high, and the higher card wins 1 to 1.

On a tie the seat surrenders half its bet, or goes to war with a second bet of the same size. Then
three cards are burned, and each seat at war and the dealer get another. If the seat's is lower it
loses both bets. Otherwise the second bet wins 1 to 1, and the first pushes.

The tie bet pays 10 to 1 if the first cards tie. It needs a main bet beside it.

Read game.py, play.py, second_opinion.py and rehearsal.toml, in that order.
"""
