"""A toy that uses the parts of the protocol that no game in the package needs.

Two hands are no seat's: "left" gets a card face up, and "right" one face down. Each seat gets two.
Any seat may then insure for the size of its bet, until the dealer closes that and peeks. Insurance
wins 2 to 1 if the right card is an ace. A seat with a pair may split it, for a second bet. Each
hand wins 1 to 1 if its first card is above the right one, and else loses.

A new shoe's first card is shown: three more are burned after a court card, and else one. One more
round follows the cut card. There is no seat 4, and a round needs no bets. No seat can be voided.
"""
