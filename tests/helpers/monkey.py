"""Presses whatever the tablet offers, at random, while the shoe does whatever it likes."""

import random

from tablemgr.cards import DECK
from tablemgr.refusal import Refusal
from tablemgr.table.inputs import DeviceStatus
from tablemgr.table.menus import pit, rulings, seat
from tablemgr.table.view import for_players
from tablemgr.training.rig.staff import SUPERVISOR

TEXT = ("x", "7", "<b>Ann & co</b>", "=1+1")


class Monkey:
    """`seen` gathers all that came out of the table. `swap` changes a card, by its id."""

    def __init__(self, table, seed, swap=None):
        self.table = table
        self.rng = random.Random(seed)
        self.swap = swap or {}
        self.seen = []
        self.accepted = []
        self._shuffles = None
        self._stub = []

    def step(self):
        table, roll = self.table, self.rng.random()
        table.clock.wait(5)
        kind = table.view.prompt.kind
        try:
            if roll < 0.08 or (roll < 0.8 and kind in ("ready", "draw", "burn")):
                self._card()
            elif roll < 0.8:
                view = table.view
                taps = [one.tap for one in view.seats if one.tap] if kind == "seats" else []
                usual = [one for one in view.prompt.actions if one.command != "menu"]
                self._press(taps or usual or self.menu_actions())
            elif roll < 0.985:
                self._press(self.menu_actions())
            else:
                self._fault()
        except Refusal as refusal:
            self.seen.append(refusal.message)
        self.seen += [table.view, for_players(table.view)]

    def menu_actions(self):
        table, state = self.table, self.table.state
        menus = [rulings.rulings_menu(state)] * 4
        menus += [seat.seat_menu(state, self.rng.choice(state.game.seats))] * 2
        menus.append(pit.table_menu(state))
        if past := table.store.finished_round(state.rounds - self.rng.randint(0, 1)):
            menus.append(rulings.finished_menu(state, past))
        menu = self.rng.choice(menus)
        self.seen.append(menu)
        offered = [one for panel in menu.panels for one in panel.actions if one.command != "menu"]
        # These would crowd out the dealing.
        rare = ("void-round", "count", "set-keying")
        offered = [one for one in offered if one.command not in rare or self.rng.random() < 0.2]
        return [*offered, *(tool for tool in table.view.tools if tool.command != "menu")]

    def _press(self, actions):
        if not actions:
            return
        table, action = self.table, self.rng.choice(actions)
        body = self.filled(action)
        if action.preview:
            self.seen.append(table.preview(action.command, **body))
        approver = SUPERVISOR if action.signer else None
        self.seen.append(table.send(action.command, approver=approver, **body))
        self.accepted.append(action.command)

    def filled(self, action):
        rng, body = self.rng, dict(action.body)
        for field in action.fields:
            if field.optional and rng.random() < 0.5:
                continue
            if field.kind == "pick":
                body |= rng.choice(field.picks).body
            elif field.kind == "amount":
                least = field.least or 0
                steps = rng.choice((0, 1, 5, 20, 100)) * max(field.step or 1, 100)
                body[field.name] = min(least + steps, field.most or 10**6)
            else:
                body[field.name] = {
                    "card": rng.choice(DECK),
                    "chips": {500: rng.randint(0, 50), 10000: 200},
                    "text": rng.choice(TEXT),
                    "rules": field.value,
                }[field.kind]
        return body

    def _card(self):
        table = self.table
        if self._shuffles != table.state.shoe.shuffles or not self._stub:
            self._shuffles, self._stub = table.state.shoe.shuffles, [*DECK * table.game.decks]
            self.rng.shuffle(self._stub)
        card = self._stub.pop()
        if self.rng.random() < 0.04:
            table.report("unread")
        else:
            table.report("card", self.swap.get(table.state.seq + 1, card))

    def _fault(self):
        table = self.table
        match self.rng.choice(("doubt", "alarm", "cut-card", "link", "restart")):
            case "link":
                table.happen(DeviceStatus("shoe", self.rng.random() < 0.5, reads_cards=True))
            case "restart":
                table.restart()
            case kind:
                table.report(kind, detail="Fault")

    def end_round(self):
        """From the tablet alone: void the round, and clear whatever stops play."""
        table = self.table
        for _ in range(30):
            if table.state.round is None:
                return
            menu = rulings.rulings_menu(table.state)
            offered = [*table.view.prompt.actions, *(a for p in menu.panels for a in p.actions)]
            ways = ("void-round", "burn-held", "resume", "play-on", "paid")
            action = min(
                (a for a in offered if a.command in ways), key=lambda a: ways.index(a.command)
            )
            table.press(action, **self.filled(action))
        raise AssertionError(f"Stuck at {table.view.prompt}")
