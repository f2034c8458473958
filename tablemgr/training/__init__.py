"""Tables with simulated hardware: rehearsals, the robot dealer and the demo."""
