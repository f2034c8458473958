"""The floor's side of the link to its tables: enrolment, shipments and orders."""
