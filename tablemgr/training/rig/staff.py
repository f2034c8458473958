"""The training staff. Only training tables have these people."""

from tablemgr.pit.roles import Person

PIN = "1234"
DEALER = "11"
RELIEF = "12"
SUPERVISOR = "21"
CASHIER = "31"
RUNNER = "41"
AUDITOR = "51"
MANAGER = "61"
OBSERVER = "71"
STAFF = {
    person.id: person
    for person in (
        Person(DEALER, "Training dealer", "dealer"),
        Person(RELIEF, "Relief dealer", "dealer"),
        Person(SUPERVISOR, "Training supervisor", "supervisor"),
        Person(CASHIER, "Training cashier", "cashier"),
        Person(RUNNER, "Training runner", "runner"),
        Person(AUDITOR, "Training auditor", "auditor"),
        Person(MANAGER, "Training manager", "manager"),
        Person(OBSERVER, "Training observer", "surveillance"),
    )
}
