"""The host process. `spawn` starts it."""

import os

from agentlife.sim.host.spawn import quick_imports

with quick_imports():
    import asyncio

    from agentlife.sim.host.process import serve_launch

asyncio.new_event_loop().run_until_complete(serve_launch())
os._exit(0)  # all is saved, and a thread that waits on a slow server must not keep this alive
