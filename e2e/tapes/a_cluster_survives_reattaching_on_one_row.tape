# A client that starts on one row cannot measure its host. That is no difference to report.
Key Ctrl+b z
Resize 80 1
ExpectNoCrash
Raw "a🏳️\u200d🌈b👋🏽c"
