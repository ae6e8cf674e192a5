"""An alert that leaves this machine. Its fields are the webhook's JSON."""

from msgspec import Struct

# It holds the options and the alert for the program that posts them.
VARIABLE = "TUIOS_ALERT"


class Alert(Struct):
    event: str
    title: str
    message: str = ""
    session: str = ""
    window_id: str = ""
    harness_id: str = ""
    state: str = ""
