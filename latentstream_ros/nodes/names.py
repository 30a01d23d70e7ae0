"""What the nodes and their clients must agree on."""

from rclpy.qos import DurabilityPolicy, QoSProfile

PREFIX = "latentstream/"
"""Where the topics and services live, relative to the robot's namespace."""

EVENTS_QOS = QoSProfile(depth=256, durability=DurabilityPolicy.TRANSIENT_LOCAL)
