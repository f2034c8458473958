"""One street's betting: whose turn it is, what is legal, and what each wager changes."""

from tablemgr.games.protocol import Move
from tablemgr.games.stud.player import Player
from tablemgr.games.stud.ranking import Category, board_strength
from tablemgr.games.stud.rules import FOURTH, THIRD, Rules

WAGERS = ("bet", "raise")


class Betting:
    """Amounts are a seat's total for the street."""

    def __init__(self, rules: Rules, street: int, players: list[Player], open_pair: bool) -> None:
        """`players` are the live ones, clockwise from the opener or the leader."""
        self.rules = rules
        self.players = players
        self.turn = 0
        self.aggressor = players[0]  # The last to bet or raise; until then, the leader.
        self.least, self.most = rules.sizes(street)  # The sizes still allowed.
        if open_pair:
            self.most = rules.big_bet
        self.base = 0  # The last full wager.
        self.to_call = 0
        self.full_wagers = 0
        self.capped = False
        self.acted: set[Player] = set()  # Since the last full wager.
        self.waiting: dict[Player, Move] = {}  # Actions out of turn.
        self.opener: Player | None = None  # Only until it has opened.
        if street == THIRD:
            self.to_call = rules.opening_amount
            self.opener = players[0]
            if not self.opener.stack:
                self._open(self.opener)

    def next_player(self) -> Player | None:
        """Move the turn on to a seat that must act. None ends the street."""
        count = len(self.players)
        for step in range(count):
            player = self.players[(self.turn + step) % count]
            if self.must_act(player):
                self.turn = (self.turn + step) % count
                return player
        return None

    def must_act(self, player: Player) -> bool:
        if player.state != "live" or not player.stack:
            return False
        if player in self.acted and player.bet == self.to_call:
            return False
        # The only seat with chips has nothing to decide, unless it is behind an all-in.
        for other in self.players:
            if other.state != "live" or other is player:
                continue
            if other.stack or other.bet > player.bet:
                return True
        return False

    def allows(self, player: Player, move: Move) -> bool:
        if move.action in WAGERS:
            return move.amount is not None and (
                move.amount in self.totals(player) or move.amount == self.short_all_in(player)
            )
        return move.amount is None and move.action in self.plain_actions(player)

    def plain_actions(self, player: Player) -> tuple[str, ...]:
        if player is self.opener:
            return ("open",)
        return ("call", "fold") if player.bet < self.to_call else ("check", "fold")

    def totals(self, player: Player) -> range:
        """What it may bet or raise to with an allowed size."""
        if not self._may_wager(player):
            return range(0)
        # Fixed limit has one size, or two with an open pair, and nothing between them.
        step = self.rules.chip if self.rules.spread else self.most - self.least or self.least
        lowest = self.base + self.least
        if lowest == self.to_call:
            lowest += step
        return range(lowest, min(self.base + self.most, player.reach) + 1, step)

    def short_all_in(self, player: Player) -> int | None:
        """The wager of all its chips, where that is less than the largest one."""
        short = self.to_call < player.reach < self.base + self.most
        return player.reach if short and self._may_wager(player) else None

    def wager_word(self, player: Player) -> str:
        if self.base:
            return "raise"
        return "complete" if self.to_call and player is not self.opener else "bet"

    def act(self, player: Player, move: Move) -> int:
        """Make a move that is allowed, and return the chips that the seat must add."""
        total = player.bet
        player.last = move.action
        if move.amount is not None:
            player.last = self.wager_word(player)
            total = move.amount
            self._wager(player, total)
        elif move.action in ("open", "call"):
            total = min(self.to_call, player.reach)
            if move.action == "open":
                self._open(player)
        self.acted.add(player)
        self.turn += 1
        return total - player.bet

    def _open(self, opener: Player) -> None:
        self.opener = None
        if self.to_call == self.least:
            self._count_full_wager(opener, self.to_call)

    def _wager(self, player: Player, total: int) -> None:
        self.opener = None
        self.aggressor = player
        self.to_call = total
        self.waiting.clear()
        if 2 * (total - self.base) >= self.least:
            self._count_full_wager(player, total)

    def _count_full_wager(self, player: Player, total: int) -> None:
        size = total - self.base
        if size > self.least:
            self.least = size if self.rules.spread else self.most
        self.base = total
        self.acted.clear()
        self.full_wagers += 1
        if self.full_wagers > self.rules.max_raises:
            self.capped = not (self.rules.heads_up_uncapped and self._rivals(player) == 1)

    def _may_wager(self, player: Player) -> bool:
        return not self.capped and player not in self.acted and self._rivals(player) > 0

    def _rivals(self, player: Player) -> int:
        """How many other live seats have chips."""
        return len([p for p in self.players if p.stack and p.state == "live" and p is not player])


def has_open_pair(rules: Rules, street: int, players: list[Player]) -> bool:
    """Whether a pair on show allows the big bet."""
    if street != FOURTH or not rules.open_pair or rules.spread:
        return False
    return any(board_strength(player.board)[0] == Category.PAIR for player in players)
