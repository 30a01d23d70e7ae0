"""Where the topics and services live, relative to the robot's namespace."""

PREFIX = "latentstream/"
