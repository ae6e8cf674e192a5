"""The `[notify]` table: alerts that leave this machine."""

import re
from typing import Literal

from tuios_py.config.schema import Form, Table, option

_URL = Form("an http:// or https:// address", re.compile(r"https?://[!-~]+").fullmatch)


class Triggers(Table):
    approval: bool = option(True, "When something waits for a permission or a password.")
    question: bool = option(True, "When something waits for any other answer.")
    errored: bool = option(False, "When an agent fails.")
    finished: bool = option(False, "When an agent finishes.")
    plan: bool = option(True, "When a plan waits.", no_effect="a plan counts as an approval")
    ask: bool = option(True, "When an agent asks.", no_effect="that counts as a question")
    mail: bool = option(False, "When mail comes.", no_effect="there is no mail between agents")


class Provider(Table):
    url: str = option("", "Where to post alerts. Empty sends none.", form=_URL)
    token: str = option("", "A bearer token.")
    token_env: str = option("", "A variable that holds the token instead.")
    token_file: str = option("", "A file that holds the token instead.")


class Ntfy(Provider):
    priority: int = option(4, "From 1 to 5.", range=(1, 5), zero_is_default=True)


class Notify(Table):
    enabled: bool = option(True, "Send alerts to each provider that has a url.")
    content: Literal["title", "summary"] = option(
        "title", "summary adds the question, which is text from the pane."
    )
    web_url: str = option("", "That of tuios web, whose inbox an alert opens.", form=_URL)
    quiet_active_seconds: int = option(
        120, "Hold alerts until no client has been used for this long.", range=(0, 86400)
    )
    cooldown_seconds: int = option(60, "The least time between a pane's alerts.", range=(0, 86400))
    max_per_hour: int = option(30, "The most alerts in an hour.", range=(1, 3600))
    allow_http_redirects: bool = option(False, "Follow a redirect, though without the token.")
    triggers: Triggers = Triggers()
    ntfy: Ntfy = Ntfy()
    webhook: Provider = Provider()

    @property
    def is_on(self) -> bool:
        return self.enabled and bool(self.ntfy.url or self.webhook.url)
