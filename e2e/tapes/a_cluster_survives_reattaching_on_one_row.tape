# A client that starts on one row cannot measure its host. That is no difference to report.
Resize 80 1
ExpectNoCrash
Raw "🏳️\u200d🌈"
