"""What gives people feelings, and what comes of them: lows, and missing somebody."""

from agentlife.sim.engine.sentences import phrases_of, sentences_of

say, phrase = sentences_of("agentlife.sim.engine.mood"), phrases_of("agentlife.sim.engine.mood")
