from tablemgr.audit.games.opinion import SecondOpinion
from tablemgr.journal.wagers import Wager


def replay(round_, script, owed):
    def height(position):
        return "23456789TJQKA".index(script.value(position)[0])

    hands = {seat: {"": None} for seat in round_.seats}  # The position of each one's first card.
    insured, ace, to_beat = [], None, None
    try:
        script.draw("board", 0, True, "left")
        right = script.draw("board", 0, False, "right")
        for seat in round_.seats:
            hands[seat][""] = script.draw("seat", seat, True)
        seconds = {seat: script.draw("seat", seat, True) for seat in round_.seats}
        while (move := script.decision_in_window()).action == "insure":
            insured.append(move.seat)
        ace = script.peek(right, "A")
        for seat, second in seconds.items():
            pair = height(hands[seat][""]) == height(second)
            if pair and script.decision(seat).action == "split":
                script.move(second, "2")
                hands[seat]["2"] = second
                script.draw("seat", seat, True, "2")
        to_beat = height(right)
    finally:
        for wager, bet in round_.amounts.items():
            owed.bets[wager] = bet
            for name, first in hands[wager.seat].items():
                won = None
                if to_beat is not None:
                    won = bet if height(first) > to_beat else -bet
                owed.against_the_house(wager, bet, won, "The cards differ", hand=name)
        for seat in insured:
            bet = round_.amounts[Wager(seat)]
            won = {None: None, True: 2 * bet, False: -bet}[ace]
            owed.against_the_house(Wager(seat, "insurance"), bet, won, "Insurance", at_once=True)


OPINION = SecondOpinion(
    replay,
    limits=lambda rules, spot: range(500, 50001),
    burns_after=lambda card: 3 if card[0] in "JQK" else 1,
)
