"""One module for each agent's client: how it is started, and the model API that it speaks."""
