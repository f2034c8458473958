EVERY_SIDE_BET = {
    "player-pair": 11,
    "banker-pair": 11,
    "banker-six": [12, 20],
    "banker-seven": 40,
    "player-eight": 25,
}
BANKER_WINS, PLAYER_WINS, TIE = "4h 9c 3d Kc", "9h 4c Kd 3c", "7h 7c Kd Qc"


def bet(table, seat, **amounts):
    """In major units, by spot."""
    for spot, amount in amounts.items():
        table.answer("bet", seat=seat, spot=spot.replace("_", "-"), amount=amount * 100)


def faces(view):
    return {hand.name: " ".join(one.card or "?" for one in hand.cards) for hand in view.hands}
