"""What can go wrong between a client and the host, through no fault of the user's."""


class HostError(Exception):
    """The host could not do what was asked. The message says why."""


class HostGone(HostError):
    """The connection has ended. With `orderly`, the run was stopped; otherwise the host died."""

    def __init__(self, reason: str, orderly: bool) -> None:
        super().__init__(reason)
        self.orderly = orderly
