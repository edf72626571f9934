"""The language-model mind, and the gateway that every model call goes through."""
